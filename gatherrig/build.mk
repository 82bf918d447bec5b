$(call program,gatherrig,gatherrig/main.c gatherrig,rig gltf platform base,$(GLTF_PACKAGES))
