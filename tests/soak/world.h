// Content drawn from a seed, and the editions of it that reloads and restarts bring.
//
// Everything stands within a few metres of one of three hubs, so that players meet.
#pragma once

#include "base/buffer.h"
#include "base/file_set.h"
#include "base/random.h"

#define SOAK_UNTRADEABLE "rod" // in every edition

enum {
    SOAK_FILES = 10,
    SOAK_HUBS = 3,
    SOAK_HUB_RADIUS_M = 3
};

// The terms of crafting and of the store, which are the same in every edition that has them.
#define SOAK_STORE "stall"
#define SOAK_CURRENCY "coins"
#define SOAK_LIMITED "gem"

enum {
    SOAK_RECIPE_COUNT = 4,
    SOAK_USES = 3,  // of a consumable
    SOAK_PRICE = 4, // of every ware
    SOAK_VALUE = 7, // of every item, of which the store pays half
    SOAK_STOCK = 5  // of the limited ware
};

typedef struct {
    const char *id;
    const char *input;
    int input_quantity;
    const char *output; // it, the failure and the consumable may be NULL
    int output_quantity;
    const char *failure;
    const char *consumable;
    const char *more; // JSON
} SoakRecipe;

extern const SoakRecipe SOAK_RECIPES[SOAK_RECIPE_COUNT];

// A zeroed one has no edition yet.
typedef struct {
    uint64_t first_seed; // most of each edition is drawn from this, and so is like the first
    unsigned gate_count; // doors at the first hub, to the worlds "a", "b" and so on
    Buffer texts[SOAK_FILES];
    FileImage files[SOAK_FILES + 1]; // and the script
} SoakWorld;

void soak_world_free(SoakWorld *world);

// The files last until the next edition.
FileSet soak_world_edition(SoakWorld *world, Random *random);

// Any of the ids that an edition may have.
const char *soak_world_item(Random *random);
const char *soak_world_kind(Random *random);
const char *soak_world_cosmetic(Random *random);

// A place near a hub.
void soak_world_place(Random *random, double position[3]);
