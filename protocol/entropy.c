#include "protocol/entropy.h"

#include <sodium.h>
#include <string.h>

void entropy_draw(Entropy *entropy, void *out, size_t size) {
    uint8_t seeds[2][ENTROPY_SEED_SIZE];
    randombytes_buf_deterministic(seeds, sizeof seeds, entropy->seed);
    memcpy(entropy->seed, seeds[0], ENTROPY_SEED_SIZE);
    randombytes_buf_deterministic(out, size, seeds[1]);
    sodium_memzero(seeds, sizeof seeds);
}
