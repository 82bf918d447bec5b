# The linters. clang-tidy leaves a stamp for each file, so a second run checks only what changed.

C_FOLDERS := $(filter-out build/,$(wildcard */))
C_FILES = $(shell find $(C_FOLDERS) -name node_modules -prune -o -name '*.[ch]' -print)
SHELL_FILES = $(shell grep -rlIE '^#! ?/(usr/)?bin/(env )?(ba)?sh' .ci scripts tests \
	bench csharp debian javascript/tests --exclude-dir=node_modules)

build/tidy/%.ok: %.c .clang-tidy
	@mkdir -p $(@D)
	@echo "TIDY    $<"
	@clang-tidy --quiet $< -- $(LANGUAGE) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@touch $@

.PHONY: lint lint-format lint-tidy lint-scripts lint-layers format

lint: lint-format lint-tidy lint-scripts lint-layers ## Run every linter

lint-format:
	@clang-format --dry-run --Werror $(C_FILES)

lint-tidy: $(patsubst %.c,build/tidy/%.ok,$(filter %.c,$(C_FILES)))

lint-scripts:
	@shellcheck -x $(SHELL_FILES)
	@shellcheck --shell bash config/completion/*
	@luacheck --quiet $(shell find $(C_FOLDERS) -name node_modules -prune -o -name '*.lua' -print)
	@pyflakes3 $(shell find $(C_FOLDERS) scripts -name node_modules -prune -o -name '*.py' -print)

lint-layers: all
	@scripts/check-layers $(OUT)/obj

format: ## Format every C file
	@clang-format -i $(C_FILES)
