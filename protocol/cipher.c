#include "protocol/cipher.h"

#include "base/prefetch.h"

#include <assert.h>
#include <string.h>

// The round keys and the hash key. The rest of an AES state is spare.
#define KEY_SIZE_IN_USE 272

typedef struct {
    uint8_t bytes[12];
} Nonce;

// Four zero bytes, then the counter, lowest byte first.
static Nonce nonce_of(uint64_t counter) {
    Nonce nonce = {{0}};
    for (int i = 0; i < 8; i++) {
        nonce.bytes[4 + i] = (uint8_t)(counter >> (8 * i));
    }
    return nonce;
}

bool cipher_has_aes(void) {
    return crypto_aead_aes256gcm_is_available() != 0;
}

void cipher_init(Cipher *cipher, CipherKind kind, const uint8_t key[CIPHER_KEY_SIZE]) {
    assert(kind != CIPHER_AES_256_GCM || cipher_has_aes());
    cipher->kind = kind;
    if (kind == CIPHER_AES_256_GCM) {
        crypto_aead_aes256gcm_beforenm(&cipher->aes, key);
    } else {
        memcpy(cipher->key, key, CIPHER_KEY_SIZE);
    }
}

void cipher_prefetch(const Cipher *cipher) {
    prefetch_bytes(cipher, offsetof(Cipher, aes) + KEY_SIZE_IN_USE);
}

void cipher_encrypt(const Cipher *cipher, uint64_t counter, const uint8_t *associated,
                    size_t associated_size, uint8_t *data, size_t size) {
    Nonce nonce = nonce_of(counter);
    if (cipher->kind == CIPHER_AES_256_GCM) {
        crypto_aead_aes256gcm_encrypt_afternm(data, NULL, data, size, associated, associated_size,
                                              NULL, nonce.bytes, &cipher->aes);
    } else {
        crypto_aead_chacha20poly1305_ietf_encrypt(data, NULL, data, size, associated,
                                                  associated_size, NULL, nonce.bytes, cipher->key);
    }
}

bool cipher_decrypt(const Cipher *cipher, uint64_t counter, const uint8_t *associated,
                    size_t associated_size, uint8_t *data, size_t size) {
    Nonce nonce = nonce_of(counter);
    if (cipher->kind == CIPHER_AES_256_GCM) {
        return crypto_aead_aes256gcm_decrypt_afternm(data, NULL, NULL, data, size, associated,
                                                     associated_size, nonce.bytes,
                                                     &cipher->aes) == 0;
    }
    return crypto_aead_chacha20poly1305_ietf_decrypt(data, NULL, NULL, data, size, associated,
                                                     associated_size, nonce.bytes,
                                                     cipher->key) == 0;
}

void entropy_draw(Entropy *entropy, void *out, size_t size) {
    uint8_t seeds[2][ENTROPY_SEED_SIZE];
    randombytes_buf_deterministic(seeds, sizeof seeds, entropy->seed);
    memcpy(entropy->seed, seeds[0], ENTROPY_SEED_SIZE);
    randombytes_buf_deterministic(out, size, seeds[1]);
    sodium_memzero(seeds, sizeof seeds);
}
