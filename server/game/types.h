// The types that the modules of the game hand to each other.
#pragma once

#include "base/common.h"

#define NEVER_TICK UINT64_MAX

// Removes a value that is there from an array whose order does not matter.
#define ARRAY_DROP(array, value)                                                                   \
    do {                                                                                           \
        size_t at = 0;                                                                             \
        while ((array)->items[at] != (value)) {                                                    \
            at++;                                                                                  \
        }                                                                                          \
        (array)->items[at] = (array)->items[--(array)->count];                                     \
    } while (0)

typedef struct Game Game;
typedef struct Character Character;
typedef struct Player Player;
typedef struct Resource Resource;

// Items, like everything else of content, are known by their numbers in the catalog.
typedef struct {
    uint32_t item; // 0 for nothing
    uint32_t quantity;
} Stack;
