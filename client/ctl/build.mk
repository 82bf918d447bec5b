$(call part,ctl,client/ctl)
$(call program,gatherctl,client/ctl/main.c,ctl protocol platform base,libcjson libedit libsodium)
