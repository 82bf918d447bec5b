$(call part,rig,libgatherrig)
$(call library,gatherrig,libgatherrig,base,libcjson)
