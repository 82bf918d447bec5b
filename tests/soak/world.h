// Content drawn from a seed, and the editions of it that reloads and restarts bring.
//
// Everything stands within a few metres of one of three hubs, so that players meet.
#pragma once

#include "base/buffer.h"
#include "base/file_set.h"
#include "base/random.h"

#define SOAK_UNTRADEABLE "rod" // in every edition

enum {
    SOAK_FILES = 7,
    SOAK_HUBS = 3,
    SOAK_HUB_RADIUS_M = 3
};

// A zeroed one has no edition yet.
typedef struct {
    uint64_t first_seed; // most of each edition is drawn from this, and so is like the first
    Buffer texts[SOAK_FILES];
    FileImage files[SOAK_FILES];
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
