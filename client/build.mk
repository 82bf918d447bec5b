$(call part,client,client/lib)
$(call part,keys,client/keys)
$(call part,bot,client/bot)

$(call library,gather,client/lib,protocol platform base,libenet libsodium)
$(call program,gatherbot,client/bot/main.c,bot keys client rig protocol platform base,\
	libenet libsodium libcjson)

# This test stands between the library and whatever allocates for it.
$(OUT)/tests/client/lib/test_out_of_memory: private LINK += \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=getaddrinfo

-include client/ctl/build.mk client/view/build.mk
