// The floor: what any server must spend to seal and send gatherd's datagrams. It has no codec, no
// checks, no choice of what to send and no ENet, and it does not even copy a payload.
#pragma once

#include "bench/relay/support.h"
#include "protocol/limits.h"
#include "protocol/seal.h"

#include <string.h>

enum {
    FLOOR_READ_BATCH = 64,
    FLOOR_BATCH_SIZE_MAX = 48 * DATAGRAM_SIZE_MAX
};

// The payloads are filler, so the key need be no secret.
static inline void floor_seal_init(Seal *seal, const char *cipher, uint16_t slot) {
    static const uint8_t KEY[CIPHER_KEY_SIZE] = {0};
    support_require(sodium_init() >= 0, "sodium_init");
    bool aes = strcmp(cipher, "aes") == 0 && cipher_has_aes();
    seal_init(seal, aes ? CIPHER_AES_256_GCM : CIPHER_CHACHA20_POLY1305, slot, KEY, KEY);
}
