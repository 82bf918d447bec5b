$(call bench,voice_room,bench/voice/room.c,client protocol platform base,libenet libsodium)

# It runs on the tests' simulation, and so is linked as they are.
BENCHES += $(OUT)/bench/voice_call
.SECONDEXPANSION:
$(OUT)/bench/voice_call: $(OUT)/obj/bench/voice/call.o $(OUT)/obj/tests/support/main.o \
		$$(call archives,$$(PARTS))
	@mkdir -p $(@D)
	@$(LINK) -o $@ -Wl,--start-group $^ -Wl,--end-group $(call libs,$(TEST_PACKAGES))
