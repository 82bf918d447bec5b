# Each tests/**/test_NAME.c is one Check program, which may call any part of the project.
#
#   make check                       all of them, under ASan and UBSan
#   make check ONLY=tests/protocol   those whose path starts so

TEST_PACKAGES := $(VOICE_PACKAGES) sndfile \
	check lua5.4 libuv libenet libcjson sqlite3 libpq libsodium inih libsystemd libutf8proc icu-i18n \
	libedit libwebsockets openssl cjose -lmeshoptimizer -lembree3 -lwslay
TEST_SOURCES := $(shell find tests -name 'test_*.c')
TEST_PROGRAMS := $(patsubst %.c,$(OUT)/%,$(filter $(ONLY)%,$(TEST_SOURCES)))

$(call part,testing,$(filter-out $(TEST_SOURCES) tests/fuzz/%,$(call sources,tests)))

.SECONDEXPANSION:
$(patsubst %.c,$(OUT)/%,$(TEST_SOURCES)): $(OUT)/%: $(OUT)/obj/%.o $(OUT)/obj/tests/support/main.o \
		$$(call archives,$$(PARTS))
	@mkdir -p $(@D)
	@$(LINK) -o $@ -Wl,--start-group $^ -Wl,--end-group $(call libs,$(TEST_PACKAGES))

.PHONY: check run-checks

check: ## Run the Check suites under ASan and UBSan
	@$(MAKE) --no-print-directory --output-sync=target VARIANT=asan run-checks

run-checks: $(addsuffix .run,$(TEST_PROGRAMS))

%.run: %
	@$<

# What scripts/check-threads runs. Unoptimized, since the build is most of the time that it takes.
.PHONY: prepare-threads
prepare-threads:
	@$(MAKE) --no-print-directory VARIANT=tsan CFLAGS='-O0 -g1' \
		$(addprefix build/tsan/,bin/gatherd bin/gatherctl bin/gatherbot tests/libgathervoice/test_threads)

.PHONY: docs
docs: $(OUT)/tests/server/host/test_manual ## Write the tables of settings and commands into the docs
	@UPDATE_DOCS=1 $<

# Each tests/e2e/test_NAME.py drives the real programs. Debian's Python has the modules they need.
E2E_RUNS := $(patsubst tests/e2e/%.py,e2e-%,$(wildcard tests/e2e/test_*.py))

.PHONY: check-e2e $(E2E_RUNS)

check-e2e: $(E2E_RUNS) ## Run the end-to-end tests; `make e2e-test_NAME` runs one file

$(E2E_RUNS): e2e-%: all
	@echo "tests/e2e/$*.py"
	@GATHER_BIN=$(abspath $(OUT)/bin) /usr/bin/python3 -B -m unittest discover -s tests/e2e -p $*.py

include tests/fuzz/build.mk
