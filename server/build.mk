include make/embed.mk

$(call part,game,server/game server/journal $(call embed,rates,config,config/rates.json) \
	$(call embed,world,config/world,$(shell find config/world -name '*.json')))
$(call part,relay,server/relay)
$(call part,host,server/host)
$(call part,os,server/os $(call embed,migrations,migrations,$(wildcard migrations/*.sql)))

$(call program,gatherd,server/main.c,os host game relay protocol platform base,\
	libuv libenet sqlite3 libsodium libcjson inih libutf8proc icu-i18n libsystemd libwebsockets libedit)
