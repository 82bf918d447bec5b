# The page. `make` bundles it where that can be done, and builds gatherview either way.

PAGE := build/page
PAGE_SOURCES := $(shell find page/src) page/package-lock.json page/bundle
VIEWER_TOOLS := page/node_modules/.tools

$(PAGE).stamp: $(PAGE_SOURCES)
	@echo "BUNDLE  viewer"
	@page/bundle $(PAGE) || echo "gatherview will have no page until 'make viewer' succeeds." >&2
	@touch $@

build/embedded/page.c: $(PAGE).stamp scripts/embed
	@mkdir -p $(@D)
	@scripts/embed page $(PAGE) $(PAGE)/* >$@.tmp
	@mv $@.tmp $@

$(VIEWER_TOOLS): page/package-lock.json | $(PAGE).stamp
	@cd page && npm ci --include=dev --loglevel=error && cp package-lock.json node_modules/.installed
	@touch $@

.PHONY: viewer viewer-tools lint-viewer check-viewer

viewer: ## Build the page, and gatherview with it (needs npm)
	@page/bundle $(PAGE)
	@touch $(PAGE).stamp
	@$(MAKE) --no-print-directory $(OUT)/bin/gatherview

lint-viewer: $(VIEWER_TOOLS) ## Check the page's types, style and format
	@cd page && npm run --silent lint

viewer-tools: $(VIEWER_TOOLS) $(addprefix $(OUT)/bin/,gatherd gatherctl gatherbot gatherview)

check-viewer: viewer-tools ## Test the page in Chromium
	@cd page && GATHER_BIN=$(abspath $(OUT)/bin) npm run --silent test
