// Authenticated encryption with a counter for a nonce, and a source of keys. Call sodium_init
// before anything here.
#pragma once

#include "base/common.h"

#include <sodium.h>

enum {
    CIPHER_KEY_SIZE = 32,
    CIPHER_TAG_SIZE = 16,
    ENTROPY_SEED_SIZE = 32
};

typedef enum {
    CIPHER_CHACHA20_POLY1305,
    CIPHER_AES_256_GCM
} CipherKind;

typedef struct {
    CipherKind kind;
    union {
        uint8_t key[CIPHER_KEY_SIZE];
        crypto_aead_aes256gcm_state aes; // the key, expanded once
    };
} Cipher;

// Whether this processor has the instructions.
bool cipher_has_aes(void);

void cipher_init(Cipher *cipher, CipherKind kind, const uint8_t key[CIPHER_KEY_SIZE]);

// The key will soon be used.
void cipher_prefetch(const Cipher *cipher);

// Encrypts `size` bytes in place, and writes the tag after them. Never use a counter twice.
void cipher_encrypt(const Cipher *cipher, uint64_t counter, const uint8_t *associated,
                    size_t associated_size, uint8_t *data, size_t size);

// Checks and decrypts in place. `size` includes the tag. A failure spoils the data.
bool cipher_decrypt(const Cipher *cipher, uint64_t counter, const uint8_t *associated,
                    size_t associated_size, uint8_t *data, size_t size);

// Secret bytes drawn from one secret seed, so that the core needs no random source of its own.
typedef struct {
    uint8_t seed[ENTROPY_SEED_SIZE];
} Entropy;

// Each draw replaces the seed, so the state never gives away an earlier key.
void entropy_draw(Entropy *entropy, void *out, size_t size);
