# `make` puts programs in build/bin and libraries in build/lib. `make help` lists the rest.
# Each part of the project says what it builds in a build.mk of its own.

.DEFAULT_GOAL := all
-include local.mk

include make/toolchain.mk
include make/rules.mk
include make/native.mk
# The tests come last, since they link every part that the others declare.
include $(filter-out tests/build.mk,$(wildcard */build.mk)) tests/build.mk
include make/portable.mk
include make/lint.mk
-include make/install.mk

.PHONY: all clean help

all: $(ALL) ## Build the programs and libraries

clean: ## Remove everything that was built
	rm -rf build

help: ## List these targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' $(MAKEFILE_LIST) | sort | expand -t 18
	@echo 'VARIANT=asan|tsan|fuzz builds with sanitizers, in build/VARIANT.'

-include $(shell find $(OUT)/obj -name '*.d' 2>/dev/null)
