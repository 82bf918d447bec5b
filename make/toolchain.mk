# The compiler, its flags, and the variants of a build.

VERSION := $(shell sed -n 's/^.define GATHER_VERSION "\(.*\)"/\1/p' include/gather/api.h)
VARIANT ?= release
OBJCOPY ?= objcopy
WERROR ?= -Werror

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wundef -Wwrite-strings $(WERROR)
LANGUAGE := -std=c17 -D_GNU_SOURCE -I. -Iinclude
CODEGEN := -fPIC -fvisibility=hidden -fno-math-errno -pthread

ifeq ($(VARIANT),release)
OUT := build
CFLAGS ?= -O2 -g -fstack-protector-strong
else
OUT := build/$(VARIANT)
CFLAGS ?= -O1 -g1 -fno-omit-frame-pointer
endif

SANITIZE_asan := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
SANITIZE_tsan := -fsanitize=thread
SANITIZE_fuzz := -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
SANITIZE := $(SANITIZE_$(VARIANT))

ifeq ($(VARIANT),fuzz)
CC := clang
endif

# The linker flags for a list of pkg-config names. A -lNAME among them is passed on.
libs = $(filter -l%,$1) $(if $(filter-out -l%,$1),$(shell pkg-config --libs $(filter-out -l%,$1))) -lm
