$(call bench,rig,bench/rig/main.c,rig gltf client protocol platform base,$(GLTF_PACKAGES))

# It counts allocations by standing between the libraries and the allocator.
$(OUT)/bench/rig: LDFLAGS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
