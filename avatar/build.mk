$(call part,rig,avatar/lib)
