# Builds files into a program.
#
# $(call embed,NAME,FOLDER,FILES) expands to a generated source, for a part to list. It defines
# `const FileSet embedded_NAME` (base/file_set.h), whose paths are relative to FOLDER.

# The folders are prerequisites too, so that removing a file is noticed.
define embed_rules
build/embedded/$1.c: $3 $(sort $(dir $3)) scripts/embed
	@mkdir -p $$(@D)
	@echo "EMBED   $1"
	@scripts/embed $1 $2 $(sort $3) >$$@.tmp
	@mv $$@.tmp $$@
endef
embed = $(eval $(call embed_rules,$1,$2,$3))build/embedded/$1.c
