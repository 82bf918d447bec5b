$(call bench,swings,bench/swings.c tests/swings/made_strokes.c tests/swings/captured_motion.c,\
	game rig protocol platform base,libcjson)
$(call bench,ticks,bench/ticks.c,host game relay protocol base,libcjson libsodium libutf8proc inih)
