include make/embed.mk

$(call part,game,server/game server/journal $(call embed,rates,config,config/rates.json) \
	$(call embed,world,config/world,$(shell find config/world -name '*.json' -o -name '*.gltf')))

# What a program that links the game part needs, with the gltf part. Embree has no pkg-config file.
GAME_PACKAGES := $(GLTF_PACKAGES) -lembree3

$(call part,relay,server/relay)
$(call part,host,server/host server/lua)
$(call part,tester,server/tester $(call embed,prelude,server/tester,server/tester/prelude.lua))
$(call part,os,server/os $(call embed,template,config/template,$(shell find config/template -type f)) \
	$(call embed,migrations,migrations,$(wildcard migrations/*.sql)))

$(call program,gatherd,server/main.c,os tester host game gltf relay protocol platform base,\
	libuv libenet lua5.4 sqlite3 libpq libsodium libcjson inih libutf8proc icu-i18n libsystemd libwebsockets cjose libedit \
	openssl $(GAME_PACKAGES))
