$(call part,client,client/lib)
$(call library,gather,client/lib,protocol platform base,libenet libsodium)

-include client/ctl/build.mk client/view/build.mk
