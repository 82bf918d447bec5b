# gatherview, and the page that is built into it.

$(call part,view,$(filter-out %/main.c,$(wildcard gatherview/*.c)) \
	$(addprefix gatherview/,bridge show web) build/embedded/page.c)
$(call program,gatherview,gatherview/main.c,view bot client rig gltf protocol platform base,\
	libwebsockets libenet $(GLTF_PACKAGES) libutf8proc)
