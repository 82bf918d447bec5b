# How sources become objects, parts, programs and libraries.

ALL :=
PARTS :=

sources = $(sort $(foreach path,$1,$(if $(filter %.c,$(path)),$(path),\
	$(filter-out %/main.c,$(shell find $(path) -name '*.c' 2>/dev/null)))))
objects = $(patsubst %.c,$(OUT)/obj/%.o,$(call sources,$1))
archives = $(patsubst %,$(OUT)/parts/%.a,$1)

LINK = $(CC) $(CFLAGS) $(SANITIZE) $(LDFLAGS) -pthread -Wl,--as-needed

$(OUT)/obj/%.o: %.c
	@mkdir -p $(@D)
	@echo "CC      $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CODEGEN) $(SANITIZE) $(CPPFLAGS) $(CFLAGS) $(FILE_FLAGS) \
		-MMD -MP -c $< -o $@

# $(call part,NAME,FOLDERS OR FILES): an archive for programs and tests to link. It leaves out
# every main.c.
define part_rules
PARTS += $1
$(call archives,$1): $(call objects,$2)
	@mkdir -p $$(@D)
	@rm -f $$@
	@$$(AR) rcsT $$@ $$^
endef
part = $(eval $(call part_rules,$(strip $1),$2))

# $(call program,NAME,MAIN.c,PARTS,PACKAGES): build/bin/NAME.
define program_rules
ALL += $(OUT)/bin/$1
$(OUT)/bin/$1: $(call objects,$2) $(call archives,$3)
	@mkdir -p $$(@D)
	@echo "LINK    $$@"
	@$$(LINK) -o $$@ -Wl,--start-group $$^ -Wl,--end-group $$(call libs,$4)
endef
program = $(eval $(call program_rules,$(strip $1),$2,$3,$4))

# $(call library,NAME,FOLDERS OR FILES,PARTS,PACKAGES): build/lib/libNAME.{a,so}. The static one
# is a single object whose private symbols are made local, so that none can clash with a game's.
define library_rules
ALL += $(OUT)/lib/lib$1.a $(OUT)/lib/lib$1.so
$(OUT)/obj/lib$1.o: $(call objects,$2) $(call archives,$3)
	@$$(LD) -r -o $$@ --start-group $$^ --end-group
	@$$(OBJCOPY) --localize-hidden $$@
$(OUT)/lib/lib$1.a: $(OUT)/obj/lib$1.o
	@mkdir -p $$(@D)
	@rm -f $$@
	@$$(AR) rcs $$@ $$^
$(OUT)/lib/lib$1.so: $(OUT)/obj/lib$1.o
	@mkdir -p $$(@D)
	@echo "LINK    $$@"
	@$$(LINK) -shared -Wl,-soname,lib$1.so.1 -o $$@.$(VERSION) $$^ $$(call libs,$4)
	@ln -sf lib$1.so.$(VERSION) $$@.1
	@ln -sf lib$1.so.1 $$@
endef
library = $(eval $(call library_rules,$(strip $1),$2,$3,$4))

$(call part,base,base)
$(call part,platform,platform)
$(call part,protocol,protocol)
$(call part,gltf,gltf)

# What a program that links the gltf part needs. meshoptimizer has no pkg-config file.
GLTF_PACKAGES := libcjson libsodium -lmeshoptimizer

# And one that links the voice part.
VOICE_PACKAGES := opus speexdsp
