#include "protocol/noise.h"

#include <assert.h>
#include <string.h>

typedef enum {
    TOKEN_END,
    TOKEN_E,
    TOKEN_S,
    TOKEN_EE,
    TOKEN_ES,
    TOKEN_SE
} Token;

static const Token PATTERN[][5] = {
    {TOKEN_E},
    {TOKEN_E, TOKEN_EE, TOKEN_S, TOKEN_ES},
    {TOKEN_S, TOKEN_SE},
};

// Exactly as long as a hash, so it starts the hash as it is.
static const char PROTOCOL_NAME[NOISE_HASH_SIZE + 1] = "Noise_XX_25519_ChaChaPoly_SHA256";

static void encrypt_next(NoiseCipher *state, const uint8_t *associated, size_t associated_size,
                         uint8_t *data, size_t size) {
    Cipher cipher;
    cipher_init(&cipher, CIPHER_CHACHA20_POLY1305, state->key);
    assert(state->counter < UINT64_MAX); // Noise reserves the last nonce
    cipher_encrypt(&cipher, state->counter++, associated, associated_size, data, size);
}

static bool decrypt_next(NoiseCipher *state, const uint8_t *associated, size_t associated_size,
                         uint8_t *data, size_t size) {
    Cipher cipher;
    cipher_init(&cipher, CIPHER_CHACHA20_POLY1305, state->key);
    if (!cipher_decrypt(&cipher, state->counter, associated, associated_size, data, size)) {
        return false;
    }
    state->counter++;
    return true;
}

// HKDF with two outputs; libsodium 1.0.18 has only the HMAC. `first` may be `chaining_key`.
static void derive(const uint8_t *chaining_key, const uint8_t *input, size_t input_size,
                   uint8_t *first, uint8_t *second) {
    uint8_t key[NOISE_HASH_SIZE];
    uint8_t block[NOISE_HASH_SIZE + 1] = {1};
    crypto_auth_hmacsha256(key, input, input_size, chaining_key);
    crypto_auth_hmacsha256(first, block, 1, key);
    memcpy(block, first, NOISE_HASH_SIZE);
    block[NOISE_HASH_SIZE] = 2;
    crypto_auth_hmacsha256(second, block, sizeof block, key);
    sodium_memzero(key, sizeof key);
    sodium_memzero(block, sizeof block);
}

static void mix_hash(NoiseHandshake *handshake, const uint8_t *data, size_t size) {
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    crypto_hash_sha256_update(&state, handshake->hash, NOISE_HASH_SIZE);
    crypto_hash_sha256_update(&state, data, size);
    crypto_hash_sha256_final(&state, handshake->hash);
}

// A token's first letter is the initiator's key, and its second the responder's.
static bool mix_agreement(NoiseHandshake *handshake, Token token) {
    bool initiator = handshake->role == NOISE_INITIATOR;
    bool own_identity = token == (initiator ? TOKEN_SE : TOKEN_ES);
    bool their_identity = token == (initiator ? TOKEN_ES : TOKEN_SE);
    const NoiseKeyPair *own = own_identity ? &handshake->identity : &handshake->ephemeral;
    const uint8_t *their =
        their_identity ? handshake->remote_identity : handshake->remote_ephemeral;
    uint8_t shared[NOISE_KEY_SIZE];
    if (crypto_scalarmult(shared, own->secret_key, their) != 0) {
        return false;
    }
    derive(handshake->chaining_key, shared, sizeof shared, handshake->chaining_key,
           handshake->cipher.key);
    sodium_memzero(shared, sizeof shared);
    handshake->cipher.counter = 0;
    handshake->has_key = true;
    return true;
}

static size_t tag_size(const NoiseHandshake *handshake) {
    return handshake->has_key ? CIPHER_TAG_SIZE : 0;
}

static size_t encrypt_and_hash(NoiseHandshake *handshake, const uint8_t *plain, size_t size,
                               uint8_t *out) {
    if (size > 0) {
        memcpy(out, plain, size);
    }
    if (handshake->has_key) {
        encrypt_next(&handshake->cipher, handshake->hash, NOISE_HASH_SIZE, out, size);
    }
    mix_hash(handshake, out, size + tag_size(handshake));
    return size + tag_size(handshake);
}

static bool decrypt_and_hash(NoiseHandshake *handshake, uint8_t *data, size_t size) {
    uint8_t hash_before[NOISE_HASH_SIZE];
    memcpy(hash_before, handshake->hash, sizeof hash_before);
    mix_hash(handshake, data, size);
    return !handshake->has_key ||
           decrypt_next(&handshake->cipher, hash_before, sizeof hash_before, data, size);
}

NoiseKeyPair noise_key_pair(const uint8_t secret_key[NOISE_KEY_SIZE]) {
    NoiseKeyPair pair;
    memcpy(pair.secret_key, secret_key, NOISE_KEY_SIZE);
    crypto_scalarmult_base(pair.public_key, secret_key);
    return pair;
}

void noise_start(NoiseHandshake *handshake, NoiseRole role, const NoiseKeyPair *identity,
                 const uint8_t ephemeral_secret[NOISE_KEY_SIZE], const uint8_t *prologue,
                 size_t prologue_size) {
    *handshake = (NoiseHandshake){
        .role = role,
        .identity = *identity,
        .ephemeral = noise_key_pair(ephemeral_secret),
    };
    memcpy(handshake->hash, PROTOCOL_NAME, NOISE_HASH_SIZE);
    memcpy(handshake->chaining_key, PROTOCOL_NAME, NOISE_HASH_SIZE);
    mix_hash(handshake, prologue, prologue_size);
}

static const Token *next_tokens(NoiseHandshake *handshake, bool writing) {
    assert(handshake->messages_done < COUNT_OF(PATTERN));
    assert(writing == (handshake->messages_done % 2 == (unsigned)handshake->role));
    (void)writing;
    return PATTERN[handshake->messages_done++];
}

size_t noise_write(NoiseHandshake *handshake, const uint8_t *payload, size_t payload_size,
                   uint8_t *out) {
    size_t at = 0;
    for (const Token *token = next_tokens(handshake, true); *token != TOKEN_END; token++) {
        if (*token == TOKEN_E) {
            memcpy(out + at, handshake->ephemeral.public_key, NOISE_KEY_SIZE);
            mix_hash(handshake, out + at, NOISE_KEY_SIZE);
            at += NOISE_KEY_SIZE;
        } else if (*token == TOKEN_S) {
            at += encrypt_and_hash(handshake, handshake->identity.public_key, NOISE_KEY_SIZE,
                                   out + at);
        } else if (!mix_agreement(handshake, *token)) {
            return 0;
        }
    }
    return at + encrypt_and_hash(handshake, payload, payload_size, out + at);
}

// Takes the token's bytes from `message` + `*at`.
static bool read_token(NoiseHandshake *handshake, Token token, uint8_t *message, size_t size,
                       size_t *at) {
    if (token != TOKEN_E && token != TOKEN_S) {
        return mix_agreement(handshake, token);
    }
    uint8_t *key = message + *at;
    size_t key_size = NOISE_KEY_SIZE + (token == TOKEN_S ? tag_size(handshake) : 0);
    if (size - *at < key_size) {
        return false;
    }
    *at += key_size;
    if (token == TOKEN_E) {
        mix_hash(handshake, key, key_size);
        memcpy(handshake->remote_ephemeral, key, NOISE_KEY_SIZE);
        return true;
    }
    if (!decrypt_and_hash(handshake, key, key_size)) {
        return false;
    }
    memcpy(handshake->remote_identity, key, NOISE_KEY_SIZE);
    return true;
}

bool noise_read(NoiseHandshake *handshake, uint8_t *message, size_t size, const uint8_t **payload,
                size_t *payload_size) {
    size_t at = 0;
    for (const Token *token = next_tokens(handshake, false); *token != TOKEN_END; token++) {
        if (!read_token(handshake, *token, message, size, &at)) {
            return false;
        }
    }
    if (size - at < tag_size(handshake) || !decrypt_and_hash(handshake, message + at, size - at)) {
        return false;
    }
    *payload = message + at;
    *payload_size = size - at - tag_size(handshake);
    return true;
}

NoiseChannel noise_finish(NoiseHandshake *handshake) {
    assert(handshake->messages_done == COUNT_OF(PATTERN));
    NoiseChannel channel = {0};
    bool initiator = handshake->role == NOISE_INITIATOR;
    NoiseCipher *to_responder = initiator ? &channel.sending : &channel.receiving;
    NoiseCipher *to_initiator = initiator ? &channel.receiving : &channel.sending;
    derive(handshake->chaining_key, (const uint8_t *)"", 0, to_responder->key, to_initiator->key);
    sodium_memzero(handshake, sizeof *handshake);
    return channel;
}

void noise_encrypt(NoiseChannel *channel, uint8_t *data, size_t size) {
    encrypt_next(&channel->sending, NULL, 0, data, size);
}

bool noise_decrypt(NoiseChannel *channel, uint8_t *data, size_t size) {
    return decrypt_next(&channel->receiving, NULL, 0, data, size);
}
