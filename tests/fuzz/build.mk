# The fuzz targets. Any build replays their seeds as a Check program; `make VARIANT=fuzz fuzzer`
# links them to libFuzzer, for scripts/fuzz.

FUZZ_DRIVER := tests/fuzz/driver
FUZZ_OBJECTS := $(call objects,\
	$(filter-out $(TEST_SOURCES) $(FUZZ_DRIVER)/%,$(call sources,tests/fuzz)))

$(OUT)/tests/fuzz/test_seeds: $(FUZZ_OBJECTS)

# Only the product's code guides the search, and counts as covered. Tracing the comparisons of the
# hottest loops would take a third of the time, and teach nothing that the dictionaries lack.
ifeq ($(VARIANT),fuzz)
$(OUT)/obj/tests/%.o: FILE_FLAGS += -fno-sanitize=fuzzer-no-link
$(call objects,base server/game/content): FILE_FLAGS += -fno-sanitize-coverage=trace-cmp
endif

FUZZ_RUNTIME = $(shell $(CC) -print-file-name=libclang_rt.fuzzer_no_main-$(shell uname -m).a)

$(OUT)/fuzzer: $(call objects,$(FUZZ_DRIVER)/main.c $(FUZZ_DRIVER)) $(FUZZ_OBJECTS) \
		$$(call archives,$$(PARTS))
	@echo "LINK    $@"
	@$(LINK) -o $@ -Wl,--start-group $^ -Wl,--end-group $(FUZZ_RUNTIME) -lstdc++ \
		$(call libs,$(filter-out check,$(TEST_PACKAGES)))

.PHONY: fuzzer
fuzzer: $(OUT)/fuzzer
