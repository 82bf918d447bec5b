$(call part,rig,avatar/lib)
$(call library,gatherrig,avatar/lib,base,libcjson)
