$(call part,bot,gatherbot)
$(call program,gatherbot,gatherbot/main.c,bot keys client rig protocol platform base,\
	libenet libsodium libcjson libutf8proc)
