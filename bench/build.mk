# The benchmarks' own programs go in build/bench. Neither `make` nor an install includes them.

BENCHES :=

# $(call bench,NAME,SOURCES,PARTS,PACKAGES): build/bench/NAME.
define bench_rules
BENCHES += $(OUT)/bench/$1
$(OUT)/bench/$1: $(call objects,$2) $(call archives,$3)
	@mkdir -p $$(@D)
	@echo "LINK    $$@"
	@$$(LINK) -o $$@ -Wl,--start-group $$^ -Wl,--end-group $$(call libs,$4)
endef
bench = $(eval $(call bench_rules,$(strip $1),$2,$3,$4))

relay_bench = $(call bench,$1,bench/relay/$1.c bench/relay/support.c,$2 platform base,$3)

$(call relay_bench,baseline_server,,libenet)
$(call relay_bench,baseline_bots,rig gltf,libenet $(GLTF_PACKAGES))
$(call relay_bench,floor_server,protocol,libsodium)
$(call relay_bench,floor_bots,protocol,libsodium)
$(call relay_bench,motion,rig gltf,$(GLTF_PACKAGES))
$(call relay_bench,proxy)
$(call relay_bench,picture,client rig gltf protocol,libenet $(GLTF_PACKAGES))

-include $(filter-out bench/build.mk,$(wildcard bench/*.mk))

.PHONY: bench
bench: $(addprefix $(OUT)/bin/,gatherd gatherbot gatherctl) $(BENCHES) ## Build the benchmarks; scripts/bench runs the relay's
