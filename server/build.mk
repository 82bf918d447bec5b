$(call part,game,server/game)
$(call part,relay,server/relay)
$(call part,host,server/host)
