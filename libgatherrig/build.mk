$(call part,rig,libgatherrig)
$(call library,gatherrig,libgatherrig,gltf base,$(GLTF_PACKAGES))
