# The parts of each dependency that the libraries need. Their own builds would compile the rest
# too, and take longer to learn what the flags here say than all this takes to compile.

dependencies = $(patsubst %,$(OUT)/dependencies/%.a,$1)
on = $(if $(filter $1,$(PLATFORM)),$2)

# $(call dependency,NAME,FILES OR PATTERNS,FLAGS)
define dependency_rules
$(call dependencies,$1): $(patsubst $(SOURCES)/%,$(OUT)/dependencies/%.o,\
	$(wildcard $(addprefix $(SOURCES)/$1/,$2)))
	@rm -f $$@
	@$$(AR) rcs $$@ $$^
$(OUT)/dependencies/$1/%: FILE_FLAGS := $(subst -I,-I$(SOURCES)/$1/,$3)
endef
dependency = $(eval $(call dependency_rules,$(strip $1),$2,$(strip $3)))

$(OUT)/dependencies/%.c.o: $(SOURCES)/%.c $(SOURCES)/ready make/native/dependencies.mk
	@mkdir -p $(@D)
	@echo "CC      $<"
	@$(CC) -w $(CODEGEN) $(CPPFLAGS) $(CFLAGS) $(FILE_FLAGS) -c $< -o $@

# meshoptimizer's decoders are C++ that needs no C++ library. One clang serves every platform,
# where each would need a g++ of its own.
$(OUT)/dependencies/%.cpp.o: $(SOURCES)/%.cpp $(SOURCES)/ready make/native/dependencies.mk
	@mkdir -p $(@D)
	@echo "CC      $<"
	@$(CLANG) -w -nostdinc++ -fno-exceptions $(CODEGEN) $(CFLAGS) -c $< -o $@

$(call dependency,meshoptimizer,src/vertexcodec.cpp src/indexcodec.cpp src/vertexfilter.cpp)

# A game may have set a locale whose decimal mark is a comma.
$(call dependency,cjson,cJSON.c,-DENABLE_LOCALES)

$(call dependency,enet,*.c,$(call on,linux-% android-%,\
	$(patsubst %,-DHAS_%,FCNTL POLL GETADDRINFO GETNAMEINFO INET_PTON INET_NTOP MSGHDR_FLAGS SOCKLEN_T)))

$(call dependency,speexdsp,libspeexdsp/resample.c,-DFLOATING_POINT -DEXPORT= \
	$(call on,%-x64,-DUSE_SSE -DUSE_SSE2) $(call on,%-arm64,-DUSE_NEON))

# Every x64 has SSE2 and every arm64 has NEON, so Opus need not ask the processor.
$(call dependency,opus,\
	$(addprefix src/,opus.c opus_encoder.c opus_decoder.c repacketizer.c analysis.c mlp*.c) \
	$(filter-out %_demo.c,$(patsubst $(SOURCES)/opus/%,%,$(wildcard $(SOURCES)/opus/celt/*.c))) \
	silk/*.c silk/float/*.c \
	$(call on,%-x64,celt/x86/*_sse.c celt/x86/*_sse2.c) \
	$(call on,%-arm64,celt/arm/*_neon_intr.c silk/arm/*_neon*.c),\
	-I. -Iinclude -Icelt -Isilk -Isilk/float -DOPUS_BUILD -DOPUS_EXPORT= -DVAR_ARRAYS \
	-DHAVE_LRINT -DHAVE_LRINTF -DENABLE_HARDENING \
	$(call on,%-x64,$(patsubst %,-DOPUS_X86_%,MAY_HAVE_SSE MAY_HAVE_SSE2 PRESUME_SSE PRESUME_SSE2)) \
	$(call on,%-arm64,$(patsubst %,-DOPUS_ARM_%_INTR,MAY_HAVE_NEON PRESUME_NEON PRESUME_AARCH64_NEON)))

# Argon2, BLAKE2 and Salsa20 are here only because sodium_init names them. It asks an x64 whether
# it has SSSE3 and AES. AVX is left out, since GCC misaligns its stack on Windows.
$(call dependency,libsodium,$(addprefix src/libsodium/,\
	sodium/*.c randombytes/*.c randombytes/sysrandom/*.c crypto_verify/*/*.c \
	crypto_aead/aes256gcm/*/*.c crypto_aead/chacha20poly1305/*/*.c \
	crypto_stream/chacha20/*.c crypto_stream/chacha20/*/*.c \
	crypto_onetimeauth/poly1305/*.c crypto_onetimeauth/poly1305/*/*.c \
	crypto_scalarmult/*.c crypto_scalarmult/curve25519/*.c crypto_scalarmult/curve25519/ref10/*.c \
	crypto_core/ed25519/ref10/*.c crypto_hash/sha256/*/*.c crypto_auth/hmacsha256/*.c \
	crypto_pwhash/argon2/argon2-core.c crypto_pwhash/argon2/argon2-fill-block-*.c \
	crypto_pwhash/argon2/blake2b-long.c crypto_generichash/blake2b/ref/*.c \
	crypto_stream/salsa20/*.c crypto_stream/salsa20/ref/*.c crypto_stream/salsa20/xmm6int/*.c \
	crypto_core/salsa/ref/*.c),\
	-Isrc/libsodium/include/sodium -fno-strict-aliasing -fno-strict-overflow -DCONFIGURED=1 \
	-DSODIUM_STATIC -DNATIVE_LITTLE_ENDIAN -DHAVE_TI_MODE -DHAVE_INLINE_ASM -DHAVE_ATOMIC_OPS \
	$(call on,linux-% android-%,-D_GNU_SOURCE -DHAVE_PTHREAD -DHAVE_WEAK_SYMBOLS) \
	$(call on,%-x64,-DHAVE_CPUID $(patsubst %,-DHAVE_%MMINTRIN_H,E P T W)))
