# The Colyseus room is linted with the page's tools, so that it needs no packages until it is run.

.PHONY: lint-colyseus
lint-page: lint-colyseus
lint-colyseus: page/node_modules/.tools
	@cd bench/colyseus && export PATH=$(abspath page/node_modules/.bin):$$PATH && \
		prettier --log-level warn --check *.js && eslint
