# The libraries as an engine loads them: self-contained, in build/native/PLATFORM. Each platform is
# one run of make/native/libraries.mk. The platforms have the names that .NET gives them.

NATIVE := build/native
NATIVE_WANTED := linux-x64 linux-arm64 win-x64 $(if $(NDK),android-arm64)
# Those that can be built without fetching anything.
NATIVE_PLATFORMS := $(if $(wildcard build/native-sources/ready),$(NATIVE_WANTED))
NATIVE_LICENSES := $(patsubst %,$(NATIVE)/licenses/%.txt,\
	gatherd libsodium enet opus speexdsp cjson meshoptimizer cglm mingw-w64)
NATIVE_TARGETS := $(addprefix native-,linux-x64 linux-arm64 win-x64 android-arm64)

# $(call native_libraries,PLATFORM)
native_libraries = $(patsubst %,$(NATIVE)/$1/$(if $(filter win-%,$1),%.dll,lib%.so),\
	gather gathervoice gatherrig)
native_make = $(MAKE) --no-print-directory -f make/native/libraries.mk PLATFORM=$1

.PHONY: native native-sources $(NATIVE_TARGETS) prepare-engines check-engines

native: $(NATIVE_WANTED:%=native-%) ## Build self-contained libraries for Linux, Windows and, with NDK=FOLDER, Android

native-sources:
	@scripts/fetch-native-sources

$(NATIVE_TARGETS): native-%: native-sources $(NATIVE_LICENSES)
	+@$(call native_make,$*)

$(foreach platform,$(NATIVE_TARGETS:native-%=%),\
	$(eval $(call native_libraries,$(platform)): native-$(platform) ;))

$(NATIVE)/licenses/gatherd.txt: LICENSE
	@install -D -m 644 $< $@

# Parts of MinGW's C runtime are linked into the DLLs.
$(NATIVE)/licenses/mingw-w64.txt: /usr/share/doc/mingw-w64-common/copyright
	@install -D -m 644 $< $@

$(NATIVE)/licenses/%.txt: build/native-sources/ready
	@install -D -m 644 build/native-sources/licenses/$*.txt $@

build/native-sources/ready: native-sources ;

NATIVE_RUNNABLE := $(filter-out android-%,$(NATIVE_PLATFORMS))
NATIVE_SUITES := $(NATIVE_RUNNABLE:%=check-native-%)
NATIVE_SUITE_BUILDS := $(NATIVE_RUNNABLE:%=prepare-native-%)

.PHONY: check-native prepare-native $(NATIVE_SUITES) $(NATIVE_SUITE_BUILDS)

prepare-native: $(NATIVE_SUITE_BUILDS)

$(NATIVE_SUITE_BUILDS): prepare-native-%: native-%
	+@$(call native_make,$*) prepare

$(NATIVE_SUITES): check-native-%: native-%
	+@$(call native_make,$*) check

ifeq ($(NATIVE_PLATFORMS),)
check-native:
	@echo "skipped: the libraries for engines, since their dependencies' sources are not here"
else
check-native: $(NATIVE_SUITES) $(NATIVE_PLATFORMS:%=native-%) $(OUT)/bin/gatherd $(OUT)/bin/gatherctl
	@GATHER_BIN=$(abspath $(OUT)/bin) PYTHONPATH=tests/e2e /usr/bin/python3 -B -m unittest \
		discover -s tests/native
endif

check-engines: ## Build the packages for engines, and run them on every platform that can be run here

# It takes a new make to see what has been fetched.
prepare-engines check-engines: %-engines:
	@scripts/fetch-native-sources || [ $$? = 3 ]
	@$(MAKE) --no-print-directory $*-native $*-csharp
