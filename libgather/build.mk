$(call part,client,libgather)
$(call library,gather,libgather,protocol platform base,libenet libsodium)

# This test stands between the library and whatever allocates for it.
$(OUT)/tests/libgather/test_out_of_memory: private LINK += \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=getaddrinfo
