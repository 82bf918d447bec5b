// Repeatable random numbers (SplitMix64), for rolls and simulations. Never for keys.
#pragma once

#include "base/common.h"

// Any state is a good seed.
typedef struct {
    uint64_t state;
} Random;

uint64_t random_next(Random *random);

// From 0 to `bound` - 1.
uint32_t random_below(Random *random, uint32_t bound);

// From 0 up to, but not including, 1.
double random_unit(Random *random);
