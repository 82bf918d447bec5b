$(call bench,swings,bench/swings.c tests/swings/made_strokes.c tests/swings/captured_motion.c,\
	game rig gltf protocol platform base,$(GLTF_PACKAGES))
$(call bench,ticks,bench/ticks.c,host game relay protocol base,libcjson libsodium libutf8proc icu-i18n inih)
