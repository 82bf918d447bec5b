$(call bench,swings,bench/swings.c tests/swings/made_strokes.c tests/swings/captured_motion.c,\
	game rig gltf protocol platform base,-lembree3 $(GLTF_PACKAGES))
$(call bench,ticks,bench/ticks.c,host game gltf relay protocol base,\
	-lembree3 $(GLTF_PACKAGES) libutf8proc icu-i18n inih lua5.4)
