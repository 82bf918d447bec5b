# Builds the three libraries for one PLATFORM. make/native.mk runs it.

.DEFAULT_GOAL := libraries
include make/toolchain.mk

OUT := build/native/work/$(PLATFORM)
SHIPPED := build/native/$(PLATFORM)
SOURCES := build/native-sources

# The tools are the platform's, whatever was asked for this machine's own build.
override CFLAGS := -O2 -fstack-protector-strong -ffunction-sections -fdata-sections
override CPPFLAGS := -isystem $(SOURCES)/include
override LDFLAGS :=
override SANITIZE :=

TRIPLE_linux-x64 := x86_64-linux-gnu
TRIPLE_linux-arm64 := aarch64-linux-gnu
TRIPLE_win-x64 := x86_64-w64-mingw32
# Android 10, which is what headsets start from.
TRIPLE_android-arm64 := aarch64-linux-android29
TRIPLE := $(TRIPLE_$(PLATFORM))

ifeq ($(PLATFORM),android-arm64)
NDK_TOOLS := $(firstword $(wildcard $(NDK)/toolchains/llvm/prebuilt/*/bin))
$(if $(NDK_TOOLS),,$(error NDK must name the folder of an Android NDK, which has toolchains/llvm))
CLANG := $(NDK_TOOLS)/clang --target=$(TRIPLE)
override CC := $(CLANG)
override AR := $(NDK_TOOLS)/llvm-ar
# Each NDK brings a newer compiler, with warnings that we have not seen.
WARNINGS := -Wall
else
CLANG := clang --target=$(TRIPLE)
override CC := $(TRIPLE)-gcc
override AR := $(TRIPLE)-ar
endif

ifeq ($(PLATFORM),win-x64)
shared = $(SHIPPED)/$1.dll
CODEGEN := -fno-math-errno
# MinGW's own isfinite draws this warning.
WARNINGS += -Wno-float-conversion
override CPPFLAGS += -DGATHER_BUILD_DLL -DSODIUM_STATIC -DCJSON_HIDE_SYMBOLS
# MinGW's own runtime goes inside, and only Windows's DLLs stay outside.
SYSTEM_LIBS := -static -lws2_32 -lwinmm
SHARED_FLAGS = -Wl,--no-insert-timestamp,--out-implib,$(@:.dll=.lib)
else
shared = $(SHIPPED)/lib$1.so
SYSTEM_LIBS := -pthread -lm
# Android 15 has 16 KB pages. With -Bsymbolic, calls within a library stay there. A library is never
# unloaded, since a thread may still be looking up a host.
SHARED_FLAGS = -Wl,-soname,$(@F),-rpath,'$$ORIGIN',--exclude-libs,ALL,-Bsymbolic \
	-Wl,-z,defs,-z,relro,-z,now,-z,nodelete,-z,max-page-size=16384,--build-id
endif

include make/rules.mk
include make/native/dependencies.mk

# text_file.c is for programs, and the libraries need no more of the platform than its clock.
$(call part,common,$(filter-out base/text_file.c,$(call sources,base protocol gltf platform/clock.c)))

LIBRARIES := $(foreach name,gather gathervoice gatherrig,$(call shared,$(name)))

.PHONY: libraries
libraries: $(LIBRARIES)
	@:

$(call shared,gather): $(call objects,libgather) $(call archives,common) \
	$(call dependencies,enet libsodium)
$(call shared,gathervoice): $(call objects,libgathervoice) $(call shared,gather) \
	$(call dependencies,opus speexdsp)
$(call shared,gatherrig): $(call objects,libgatherrig) $(call archives,common) \
	$(call dependencies,cjson meshoptimizer libsodium)

$(LIBRARIES): make/native/libraries.mk
	@mkdir -p $(@D)
	@echo "LINK    $@"
	@$(CC) $(CFLAGS) -shared -Wl,--gc-sections,--strip-debug,--as-needed $(SHARED_FLAGS) -o $@ \
		$(filter-out %.mk,$^) $(SYSTEM_LIBS)

# The dependencies' headers count as the system's, so the compiler does not list them.
$(call objects,libgather libgathervoice libgatherrig base protocol gltf): $(SOURCES)/ready

include make/native/tests.mk

-include $(shell find $(OUT)/obj -name '*.d' 2>/dev/null)
