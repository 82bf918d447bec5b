# Each example is built as a game would build it: from the public headers and the shared library.

ALL += $(OUT)/examples/woodcutter

$(OUT)/examples/%: examples/%.c $(OUT)/lib/libgather.so
	@mkdir -p $(@D)
	@echo "CC      $<"
	@$(LINK) -std=c17 -Iinclude $(WARNINGS) -o $@ $< -L$(OUT)/lib -lgather -lm \
		-Wl,-rpath,'$$ORIGIN/../lib'
