# The page. `make` bundles it where that can be done, and builds gatherview either way.

PAGE := build/page
PAGE_SOURCES := $(shell find gatherview/page/src) gatherview/page/package-lock.json gatherview/page/bundle
VIEWER_TOOLS := gatherview/page/node_modules/.tools

$(PAGE).stamp: $(PAGE_SOURCES)
	@echo "BUNDLE  viewer"
	@gatherview/page/bundle $(PAGE) || echo "gatherview will have no page until 'make viewer' succeeds." >&2
	@touch $@

build/embedded/page.c: $(PAGE).stamp scripts/embed
	@mkdir -p $(@D)
	@scripts/embed page $(PAGE) $(PAGE)/* >$@.tmp
	@mv $@.tmp $@

$(VIEWER_TOOLS): gatherview/page/package-lock.json | $(PAGE).stamp
	@cd gatherview/page && npm ci --include=dev --loglevel=error && cp package-lock.json node_modules/.installed
	@touch $@

.PHONY: viewer viewer-tools lint-viewer check-viewer

viewer: ## Build the page, and gatherview with it (needs npm)
	@gatherview/page/bundle $(PAGE)
	@touch $(PAGE).stamp
	@$(MAKE) --no-print-directory $(OUT)/bin/gatherview

lint-viewer: $(VIEWER_TOOLS) ## Check the page's types, style and format
	@cd gatherview/page && npm run --silent lint

viewer-tools: $(VIEWER_TOOLS) $(addprefix $(OUT)/bin/,gatherd gatherctl gatherbot gatherview)

check-viewer: viewer-tools ## Test the page in Chromium
	@cd gatherview/page && GATHER_BIN=$(abspath $(OUT)/bin) npm run --silent test
