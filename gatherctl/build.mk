$(call part,ctl,gatherctl)
$(call program,gatherctl,gatherctl/main.c,ctl protocol platform base,libcjson libedit libsodium)
