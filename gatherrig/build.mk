$(call program,gatherrig,gatherrig/main.c gatherrig,rig platform base,libcjson)
