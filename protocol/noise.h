// Noise_XX_25519_ChaChaPoly_SHA256: the handshake, and the reliable channel that it opens.
//
//   client -> server   e
//   server -> client   e, ee, s, es     the client now knows the server's key
//   client -> server   s, se            the server now knows the client's
#pragma once

#include "protocol/cipher.h"

enum {
    NOISE_KEY_SIZE = 32,
    NOISE_HASH_SIZE = 32,
    NOISE_OVERHEAD_MAX = 96 // what a handshake message adds to its payload, at most
};

typedef struct {
    uint8_t secret_key[NOISE_KEY_SIZE];
    uint8_t public_key[NOISE_KEY_SIZE];
} NoiseKeyPair;

typedef enum {
    NOISE_INITIATOR,
    NOISE_RESPONDER
} NoiseRole;

// One direction of the channel.
typedef struct {
    uint8_t key[CIPHER_KEY_SIZE];
    uint64_t counter;
} NoiseCipher;

typedef struct {
    NoiseRole role;
    unsigned messages_done;
    NoiseKeyPair identity;
    NoiseKeyPair ephemeral;
    uint8_t remote_identity[NOISE_KEY_SIZE]; // proven once the message that carries it is read
    uint8_t remote_ephemeral[NOISE_KEY_SIZE];
    uint8_t chaining_key[NOISE_HASH_SIZE];
    uint8_t hash[NOISE_HASH_SIZE];
    NoiseCipher cipher;
    bool has_key;
} NoiseHandshake;

typedef struct {
    NoiseCipher sending;
    NoiseCipher receiving;
} NoiseChannel;

// Any 32 random bytes are a secret key.
NoiseKeyPair noise_key_pair(const uint8_t secret_key[NOISE_KEY_SIZE]);

void noise_start(NoiseHandshake *handshake, NoiseRole role, const NoiseKeyPair *identity,
                 const uint8_t ephemeral_secret[NOISE_KEY_SIZE], const uint8_t *prologue,
                 size_t prologue_size);

// Writes this end's next message into `out`, which has room for the payload and
// NOISE_OVERHEAD_MAX. Returns its size, or 0 if the other end's key is a weak one.
size_t noise_write(NoiseHandshake *handshake, const uint8_t *payload, size_t payload_size,
                   uint8_t *out);

// Reads the other end's next message, in place. The payload points into it.
bool noise_read(NoiseHandshake *handshake, uint8_t *message, size_t size, const uint8_t **payload,
                size_t *payload_size);

// After the third message. It wipes the handshake, so take `remote_identity` first.
NoiseChannel noise_finish(NoiseHandshake *handshake);

// Encrypts `size` bytes in place, and writes CIPHER_TAG_SIZE more after them.
void noise_encrypt(NoiseChannel *channel, uint8_t *data, size_t size);

// Decrypts in place. `size` includes the tag. A failure leaves the channel as it was.
bool noise_decrypt(NoiseChannel *channel, uint8_t *data, size_t size);
