# Each tests/**/test_NAME.c is one Check program, which may call any part of the project.
#
#   make check                       all of them, under ASan and UBSan
#   make check ONLY=tests/protocol   those whose path starts so

TEST_PACKAGES := check libuv libenet libcjson sqlite3 libsodium inih libsystemd libutf8proc \
	libedit libwebsockets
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

-include tests/fuzz/build.mk
