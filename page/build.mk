# The page, which is built into gatherd. It needs npm and a compiler for WebAssembly. Without those,
# or with WITH_PAGE=no, gatherd serves a note in its place.

WITH_PAGE ?= $(if $(and $(shell command -v npm),$(wildcard /usr/include/wasm32-wasi)),yes,no)
PAGE := build/page
PAGE_PACKAGES := page/node_modules/.packages
PAGE_TOOLS := page/node_modules/.tools

# The package is linked by hand, so that its dependencies need not be in the page's lock file too.
page_install = cd page && npm ci $1 --prefer-offline --loglevel=error && \
	ln -s ../../javascript node_modules/gatherd-client

$(PAGE_PACKAGES): page/package-lock.json
	@$(call page_install,--omit=dev)
	@touch $@

$(PAGE)-yes.stamp: $(shell find page/src) page/bundle.js $(PAGE_PACKAGES) build/wasm/dist.stamp
	@echo "BUNDLE  page"
	@rm -rf $(PAGE) $(PAGE)-no.stamp
	@node page/bundle.js $(PAGE)
	@touch $@

$(PAGE)-no.stamp: page/missing.html
	@echo "gatherd is built without its page. 'scripts/install-packages page' has what that needs." >&2
	@rm -rf $(PAGE) $(PAGE)-yes.stamp
	@install -D -m 644 $< $(PAGE)/index.html
	@touch $@

build/embedded/page.c: $(PAGE)-$(WITH_PAGE).stamp scripts/embed
	@mkdir -p $(@D)
	@scripts/embed page $(PAGE) $$(find $(PAGE) -type f | LC_ALL=C sort) >$@.tmp
	@mv $@.tmp $@

# It is in no part, so that the unit tests build without it.
$(OUT)/bin/gatherd: $(call objects,build/embedded/page.c)

# After the bundle, which would otherwise find its packages being replaced.
$(PAGE_TOOLS): page/package-lock.json | $(PAGE)-yes.stamp
	@$(call page_install,--include=dev)
	@touch -r $< $(PAGE_PACKAGES)
	@touch $@

.PHONY: page-packages page-tools lint-page check-page bench-page

page-packages: $(PAGE_PACKAGES) javascript/node_modules/.tools

page-tools: $(PAGE_TOOLS) $(addprefix $(OUT)/bin/,gatherd gatherctl gatherbot)

lint-page: $(PAGE_TOOLS) ## Check the page's types, style and format
	@cd page && npm run --silent lint

check-page: page-tools ## Test the page in Chromium; SUITE=play runs page/tests/play.ts alone
	@cd page && GATHER_BIN=$(abspath $(OUT)/bin) npm run --silent test

bench-page: page-tools ## Measure from opening the page's link to walking
	@cd page && GATHER_BIN=$(abspath $(OUT)/bin) SUITE=bench npm run --silent test
