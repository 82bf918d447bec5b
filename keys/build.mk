$(call part,keys,keys)
