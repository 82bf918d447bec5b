$(call part,voice,libgathervoice)
$(call library,gathervoice,libgathervoice,,$(VOICE_PACKAGES) -lgather)

# It calls libgather as a game does, so that a process has one copy.
$(OUT)/lib/libgathervoice.so: | $(OUT)/lib/libgather.so
$(OUT)/lib/libgathervoice.so: private LINK += -L$(OUT)/lib
