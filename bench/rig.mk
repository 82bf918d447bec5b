$(call bench,rig,bench/rig/main.c,rig client protocol platform base,libcjson)

# It counts allocations by standing between the libraries and the allocator.
$(OUT)/bench/rig: LDFLAGS += -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
