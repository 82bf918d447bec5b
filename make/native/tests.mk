# The libraries' Check suites, and the player of tests/native, built for PLATFORM.

# A suite that includes the simulation has a whole server in it, and the server is for Linux alone.
# text_file is no part of a library.
TEST_SOURCES := $(call sources,$(addprefix tests/,base protocol gltf libgather libgatherrig) \
	tests/support/suite.c tests/support/hex.c)
TEST_SOURCES := $(shell grep -L -e '"tests/sim/' -e '"server/' -e '"base/text_file' $(TEST_SOURCES))
SUITE_SOURCES := $(foreach file,$(TEST_SOURCES),$(if $(filter test_%,$(notdir $(file))),$(file)))

EXE := $(call on,win-%,.exe)
SUITES := $(patsubst %.c,$(OUT)/%$(EXE),$(filter $(ONLY)%,$(SUITE_SOURCES)))
RUN := tests/native/run $(PLATFORM)

$(call part,libraries,libgather libgatherrig)
$(call part,testing,$(filter-out $(SUITE_SOURCES),$(TEST_SOURCES)) \
	$(if $(EXE),tests/native/windows_file.c,platform/file.c))

# Without fork, which Windows lacks and qemu is slow at, a suite's tests share one process.
$(call dependency,check,src/*.c $(call on,win-%,lib/localtime_r.c lib/strsignal.c),\
	-I. -D_GNU_SOURCE -DHAVE_FORK=0 $(call on,win-%,-Dtimer_t=int) \
	$(patsubst %,-DHAVE_%,MALLOC REALLOC GETTIMEOFDAY SYS_TIME_H UNISTD_H STDINT_H DECL_ALARM \
	DECL_STRDUP GETLINE $(call on,linux-%,LIBRT MKSTEMP DECL_LOCALTIME_R DECL_STRSIGNAL)))

# check.h has its messages checked as Microsoft's printf, but they are printed by MinGW's.
$(OUT)/obj/tests/%: FILE_FLAGS := -O1 $(call on,win-%,-Wno-format)
$(call objects,$(TEST_SOURCES) tests/support/main.c): $(SOURCES)/ready

$(SUITES): $(OUT)/%$(EXE): $(OUT)/obj/%.o $(OUT)/obj/tests/support/main.o \
		$(call archives,testing libraries common) \
		$(call dependencies,check enet cjson meshoptimizer libsodium)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) -s -o $@ $^ $(SYSTEM_LIBS) -lpthread

# It links the libraries that are shipped.
$(OUT)/session$(EXE): tests/native/session/main.c $(LIBRARIES)
	@echo "CC      $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) -o $@ $^ $(SYSTEM_LIBS) -lpthread \
		-Wl,-rpath,$(abspath $(SHIPPED))

$(OUT)/cipher$(EXE): $(call objects,bench/cipher.c) $(call archives,common) \
		$(call dependencies,libsodium)
	@$(CC) $(CFLAGS) -o $@ $^ $(SYSTEM_LIBS)

.PHONY: prepare check

prepare: $(OUT)/session$(EXE) $(SUITES)
	@:

check: prepare $(SUITES:=.run)

%.run: % | $(call on,win-%,build/wine/system.reg)
	@$(RUN) $<

build/wine/system.reg:
	@$(RUN) wineboot --init
