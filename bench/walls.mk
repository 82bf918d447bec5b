$(call bench,walls,bench/walls.c $(addprefix tests/server/game/collision/,level.c walker.c),\
	game gltf protocol base,-lembree3 $(GLTF_PACKAGES) libutf8proc)
