// Secret bytes drawn from one secret seed, so that the core needs no random source of its own.
#pragma once

#include "base/common.h"

#define ENTROPY_SEED_SIZE 32

typedef struct {
    uint8_t seed[ENTROPY_SEED_SIZE];
} Entropy;

// Each draw replaces the seed, so the state never gives away an earlier key.
void entropy_draw(Entropy *entropy, void *out, size_t size);
