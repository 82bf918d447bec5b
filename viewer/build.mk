# The page. `make` bundles it where that can be done, and builds gatherview either way.

PAGE := build/page
PAGE_SOURCES := $(shell find viewer/src) viewer/package-lock.json viewer/bundle
VIEWER_TOOLS := viewer/node_modules/.tools

$(PAGE).stamp: $(PAGE_SOURCES)
	@echo "BUNDLE  viewer"
	@viewer/bundle $(PAGE) || echo "gatherview will have no page until 'make viewer' succeeds." >&2
	@touch $@

build/embedded/page.c: $(PAGE).stamp scripts/embed
	@mkdir -p $(@D)
	@scripts/embed page $(PAGE) $(PAGE)/* >$@.tmp
	@mv $@.tmp $@

$(VIEWER_TOOLS): viewer/package-lock.json | $(PAGE).stamp
	@cd viewer && npm ci --include=dev --loglevel=error && cp package-lock.json node_modules/.installed
	@touch $@

.PHONY: viewer viewer-tools lint-viewer check-viewer

viewer: ## Build the page, and gatherview with it (needs npm)
	@viewer/bundle $(PAGE)
	@touch $(PAGE).stamp
	@$(MAKE) --no-print-directory $(OUT)/bin/gatherview

lint-viewer: $(VIEWER_TOOLS) ## Check the page's types, style and format
	@cd viewer && npm run --silent lint

viewer-tools: $(VIEWER_TOOLS) $(addprefix $(OUT)/bin/,gatherd gatherctl gatherbot gatherview)

check-viewer: viewer-tools ## Test the page in Chromium
	@cd viewer && GATHER_BIN=$(abspath $(OUT)/bin) npm run --silent test
