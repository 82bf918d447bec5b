# The npm package: libgather's core as WebAssembly, and the TypeScript around it. None of this is
# part of `make all`.

WASM := build/wasm
WASM_CC := clang --target=wasm32-wasi --sysroot=/usr -O2 -ftls-model=local-exec -mbulk-memory \
	-msign-ext -mnontrapping-fptoint
WASM_OBJECTS := $(patsubst %.c,$(WASM)/%.o,$(call sources,javascript/wasm))
WASM_CORE_OBJECTS := $(patsubst %.c,$(WASM)/%.o,\
	$(filter-out base/text_file.c base/json_print.c protocol/address.c,\
	$(call sources,libgather/core protocol base)))
WASM_EXPORTS := malloc free $(addprefix client_link_,connected received closed failed) \
	$(addprefix gather_,timeout_ms leave result_text set_ticket move send_body send_hands lose_body \
	send_face face present follow set_budget move_object present_object send_message)
JS_TOOLS := javascript/node_modules/.tools

# The dependencies' headers serve any platform, but lie among those of this one's C library.
$(WASM)/include:
	@mkdir -p $@
	@ln -sf $(addprefix $(shell pkg-config --variable=includedir cglm)/,cglm sodium sodium.h) $@

# A failed assertion is thrown by src/core.ts, where the C library would write it to a file.
$(WASM)/%.o: %.c | $(WASM)/include
	@mkdir -p $(@D)
	@$(WASM_CC) -nostdlibinc -isystem /usr/include/wasm32-wasi -isystem $(WASM)/include $(LANGUAGE) \
		$(WARNINGS) -Wno-missing-field-initializers -Wno-format-nonliteral \
		-D__assert_fail=js_fail -MMD -MP -c $< -o $@
-include $(wildcard $(WASM_OBJECTS:.o=.d) $(WASM_CORE_OBJECTS:.o=.d))

# -O0 keeps clang from running a wasm-opt that happens to be installed.
# With the stack first, its overflow is a trap. libsodium's functions are left to src/sodium.ts.
$(WASM)/gather.wasm: $(WASM_OBJECTS) $(WASM_CORE_OBJECTS) javascript/build.mk
	@echo "LINK    $@"
	@$(WASM_CC) -O0 -nostartfiles -o $@ $(filter %.o,$^) $(WASM_EXPORTS:%=-Wl,--export=%) \
		-Wl,--no-entry,--allow-undefined,--strip-all,--stack-first,-z,stack-size=262144

$(OUT)/tools/write_types: $(call objects,javascript/write_types.c javascript/wasm/shapes.c) \
	$(call archives,protocol base)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(call libs,libsodium)

$(JS_TOOLS): javascript/package-lock.json
	@cd javascript && npm ci --include=dev --prefer-offline --loglevel=error
	@touch $@

# The module goes into the JavaScript as text, so that no bundler has to be told of a second file.
$(WASM)/dist.stamp: $(WASM)/gather.wasm $(OUT)/tools/write_types $(JS_TOOLS) \
	$(wildcard javascript/src/*.ts javascript/*.json)
	@echo "TSC     javascript"
	@rm -rf javascript/dist && mkdir -p javascript/src/generated
	@$(OUT)/tools/write_types >javascript/src/generated/types.ts
	@echo "export const WASM: string = \"$$(base64 -w0 $<)\";" >javascript/src/generated/wasm.ts
	@cd javascript && node_modules/.bin/tsc
	@touch $@

.PHONY: javascript check-javascript lint-javascript

javascript: $(WASM)/dist.stamp ## Build the npm package, as build/gatherd-client-VERSION.tgz (needs clang and npm)
	@cd javascript && npm pack --silent --pack-destination ../build

check-javascript: javascript $(addprefix $(OUT)/bin/,gatherd gatherctl gatherbot) ## Test the npm package in a fresh project
	@GATHER_BIN=$(abspath $(OUT)/bin) javascript/tests/run build/gatherd-client-$(VERSION).tgz

lint-javascript: $(WASM)/dist.stamp ## Check the npm package's style and format
	@cd javascript && npm run --silent lint
