// Where the players are: a hash of square cells on the ground, for finding who is near.
#pragma once

#include "protocol/root.h"
#include "protocol/slot_set.h"

#define GRID_BUCKET_BITS 12

typedef struct {
    Position position;
    uint32_t space;
} Place;

typedef struct {
    int32_t cell_mm;
    SlotSet members;
    Place places[SLOT_SET_SIZE];
    // Each bucket is a list that ends in PEERS_MAX.
    uint16_t first[1 << GRID_BUCKET_BITS];
    uint16_t next[SLOT_SET_SIZE];
} Grid;

// Call it first, on a zeroed grid. It keeps the members.
void grid_set_reach(Grid *grid, float reach_m);

// Adds the slot, or moves it.
void grid_put(Grid *grid, uint16_t slot, Place place);
void grid_remove(Grid *grid, uint16_t slot);

// Finds the others in the slot's space who are within `range_m`, and those of `kept` who are within
// the grid's reach.
void grid_find(const Grid *grid, uint16_t slot, float range_m, const SlotSet *kept, SlotSet *found);

// Valid coordinates differ by less than 2^31, and subtracting first keeps the precision the same
// everywhere.
static inline float grid_distance_squared_mm(const Place *a, const Place *b) {
    float x = (float)(a->position.mm[0] - b->position.mm[0]);
    float y = (float)(a->position.mm[1] - b->position.mm[1]);
    float z = (float)(a->position.mm[2] - b->position.mm[2]);
    return x * x + y * y + z * z;
}
