$(call part,rig,avatar/lib)
$(call library,gatherrig,avatar/lib,base,libcjson)
$(call program,gatherrig,avatar/tool/main.c avatar/tool,rig platform base,libcjson)

include make/portable.mk
