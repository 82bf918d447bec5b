# The npm package: our libraries as WebAssembly, and the TypeScript around it. None of this is
# part of `make all`.

WASM := build/wasm
WASM_CC := clang --target=wasm32-wasi --sysroot=/usr -O2 -ftls-model=local-exec -mbulk-memory \
	-msign-ext -mnontrapping-fptoint -msimd128
wasm_objects = $(patsubst %.c,$(WASM)/%.o,$(filter-out $(WASM_LEFT_OUT),$(1)))
WASM_LEFT_OUT := base/text_file.c base/json_print.c protocol/address.c
WASM_MODULES := gather rig

WASM_OBJECTS.gather := $(call wasm_objects,$(wildcard javascript/wasm/*.c) \
	$(call sources,javascript/wasm/voice libgather/core libgathervoice protocol base))
WASM_EXPORTS.gather := $(addprefix client_link_,connected received closed failed) \
	$(addprefix gather_,timeout_ms leave result_text set_ticket move send_body send_hands lose_body \
	send_face face present follow set_budget move_object present_object send_message \
	set_drawn set_menu_open show_tracking catalog_find shop_pays) \
	$(addprefix gathervoice_,destroy update set_microphone set_mode set_listener write mix read)

WASM_OBJECTS.rig := $(call wasm_objects,$(call sources,javascript/wasm/rig libgatherrig gltf base))
WASM_EXPORTS.rig := gatherrig_slot_bone cJSON_AddItemToArray cJSON_Delete

ESBUILD := node_modules/.bin/esbuild --minify --target=es2022 --log-level=warning
JS_TOOLS := javascript/node_modules/.tools

# The dependencies' headers serve any platform, but lie among those of this one's C library.
$(WASM)/include: javascript/build.mk
	@mkdir -p $@
	@ln -sf $(addprefix $(shell pkg-config --variable=includedir cglm)/,\
		cglm cjson meshoptimizer.h opus sodium sodium.h speex) $@

# A failed assertion is thrown by src/module.ts, where the C library would write it to a file.
$(WASM)/%.o: %.c | $(WASM)/include
	@mkdir -p $(@D)
	@$(WASM_CC) -nostdlibinc -isystem /usr/include/wasm32-wasi -isystem $(WASM)/include $(LANGUAGE) \
		$(WARNINGS) -Wno-missing-field-initializers -Wno-format-nonliteral \
		-D__assert_fail=js_fail -MMD -MP -c $< -o $@
-include $(wildcard $(foreach module,$(WASM_MODULES),$(WASM_OBJECTS.$(module):.o=.d)))

# -O0 keeps clang from running a wasm-opt that happens to be installed.
# With the stack first, its overflow is a trap. What is undefined is left to the TypeScript.
$(foreach module,$(WASM_MODULES),$(eval $(WASM)/$(module).wasm: $(WASM_OBJECTS.$(module))))
$(WASM)/%.wasm: javascript/build.mk
	@echo "LINK    $@"
	@$(WASM_CC) -O0 -nostartfiles -o $@ $(filter %.o,$^) \
		$(patsubst %,-Xlinker --export=%,malloc free $(WASM_EXPORTS.$*)) \
		-Wl,--no-entry,--allow-undefined,--strip-all,--stack-first,-z,stack-size=262144

$(OUT)/tools/write_types: $(call objects,javascript/write_types.c javascript/wasm/shapes.c) \
	$(call archives,protocol base)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(call libs,libsodium)

# Each variant has a write_types of its own, which is no reason to build the package again.
$(WASM)/types.ts: $(OUT)/tools/write_types | $(WASM)/include
	@$< >$<.ts && { cmp -s $<.ts $@ || cp $<.ts $@; }

$(JS_TOOLS): javascript/package-lock.json
	@cd javascript && npm ci --include=dev --prefer-offline --loglevel=error
	@touch $@

# Each module goes into the JavaScript as text, so that no bundler has to be told of a second file.
# It is compressed first, since base 64 compresses badly.
$(WASM)/dist.stamp: $(WASM_MODULES:%=$(WASM)/%.wasm) $(WASM)/types.ts $(JS_TOOLS) \
	$(wildcard javascript/src/*.ts javascript/src/rig/*.ts javascript/src/voice/*.ts javascript/*.json)
	@echo "TSC     javascript"
	@rm -rf javascript/dist javascript/src/generated && mkdir -p javascript/src/generated
	@cp $(WASM)/types.ts javascript/src/generated
	@for module in $(WASM_MODULES); do \
		echo "export const WASM: string = \"$$(gzip -9nc $(WASM)/$$module.wasm | base64 -w0)\";" \
		>javascript/src/generated/$$module.ts; done
	@cd javascript && $(ESBUILD) src/voice/worklet.ts --format=iife | \
		$(ESBUILD) --loader=text --format=esm >src/generated/worklet.ts
	@cd javascript && node_modules/.bin/tsc && $(ESBUILD) src/voice/opus.ts --bundle --format=esm \
		--define:globalThis.process=undefined --alias:node:module=libopus-wasm --outfile=dist/voice/opus.js
	@cd javascript && cat node_modules/libopus-wasm/LICENSE /usr/share/doc/libopus0/copyright \
		>dist/voice/opus.LICENSE
	@touch $@

.PHONY: javascript check-javascript bench-javascript lint-javascript

javascript: $(WASM)/dist.stamp ## Build the npm package, as build/gatherd-client-VERSION.tgz (needs clang and npm)
	@cd javascript && npm pack --silent --pack-destination ../build

check-javascript: javascript $(addprefix $(OUT)/bin/,gatherd gatherctl gatherbot) ## Test the npm package in a fresh project
	@GATHER_BIN=$(abspath $(OUT)/bin) javascript/tests/run build/gatherd-client-$(VERSION).tgz

bench-javascript: javascript $(addprefix $(OUT)/bin/,gatherd gatherctl gatherbot) ## Measure what 200 bodies cost a page in Chromium
	@GATHER_BIN=$(abspath $(OUT)/bin) javascript/tests/run build/gatherd-client-$(VERSION).tgz bodies.bench

lint-javascript: $(WASM)/dist.stamp ## Check the npm package's style and format
	@cd javascript && npm run --silent lint
