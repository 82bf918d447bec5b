$(call bench,abuse,bench/abuse bench/abuse/main.c,bot client protocol platform base,\
	libenet libsodium libcjson libutf8proc)

e2e-test_neighbours: $(OUT)/bench/abuse
