$(call part,bot,gatherbot)
$(call program,gatherbot,gatherbot/main.c,bot voice client rig gltf protocol platform base,\
	libenet $(GLTF_PACKAGES) libutf8proc $(VOICE_PACKAGES) sndfile -lwslay)
