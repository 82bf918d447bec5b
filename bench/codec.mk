$(call bench,codec,bench/codec.c libgather/core/pose_maths.c,bot rig gltf protocol platform base,libutf8proc $(GLTF_PACKAGES))
