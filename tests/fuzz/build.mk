# The fuzz targets. Any build replays their seeds as a Check program; `make VARIANT=fuzz fuzzer`
# links them to libFuzzer, for scripts/fuzz.

FUZZ_DRIVER := tests/fuzz/driver
$(call part,fuzzing,$(filter-out $(TEST_SOURCES) $(FUZZ_DRIVER)/%,$(call sources,tests/fuzz)))

FUZZ_RUNTIME = $(shell $(CC) -print-file-name=libclang_rt.fuzzer_no_main-$(shell uname -m).a)

$(OUT)/fuzzer: $(call objects,$(FUZZ_DRIVER)/main.c $(FUZZ_DRIVER)) $$(call archives,$$(PARTS))
	@echo "LINK    $@"
	@$(LINK) -o $@ -Wl,--start-group $^ -Wl,--end-group $(FUZZ_RUNTIME) -lstdc++ \
		$(call libs,$(filter-out check,$(TEST_PACKAGES)))

.PHONY: fuzzer
fuzzer: $(OUT)/fuzzer
