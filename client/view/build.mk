# gatherview. viewer/build.mk makes the page that is built into it.

$(call part,view,client/view build/embedded/page.c)
$(call program,gatherview,client/view/main.c,view keys client rig protocol platform base,\
	libwebsockets libenet libsodium libcjson)
