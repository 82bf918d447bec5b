#include "base/random.h"

#include <assert.h>

uint64_t random_next(Random *random) {
    uint64_t mixed = random->state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ (mixed >> 31);
}

uint32_t random_below(Random *random, uint32_t bound) {
    assert(bound > 0);
    // With 64 bits to 32, the remainder's bias is under one part in four billion.
    return (uint32_t)(random_next(random) % bound);
}

double random_unit(Random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}
