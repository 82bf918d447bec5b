#include "server/relay/interest/grid.h"

#include <assert.h>

#define END PEERS_MAX

typedef struct {
    uint32_t x, z, space;
} Cell;

static Cell cell_of(const Grid *grid, Place place) {
    return (Cell){(uint32_t)((place.position.mm[0] + COORDINATE_MAX_MM) / grid->cell_mm),
                  (uint32_t)((place.position.mm[2] + COORDINATE_MAX_MM) / grid->cell_mm),
                  place.space};
}

static size_t bucket_of(Cell cell) {
    uint32_t hash = cell.x * 0x9e3779b1U + cell.z * 0x85ebca77U + cell.space * 0xc2b2ae3dU;
    return hash >> (32 - GRID_BUCKET_BITS);
}

static void link_slot(Grid *grid, uint16_t slot) {
    uint16_t *first = &grid->first[bucket_of(cell_of(grid, grid->places[slot]))];
    grid->next[slot] = *first;
    *first = slot;
}

void grid_set_reach(Grid *grid, float reach_m) {
    grid->cell_mm = (int32_t)(reach_m * 1000.0f);
    for (size_t i = 0; i < COUNT_OF(grid->first); i++) {
        grid->first[i] = END;
    }
    for (uint16_t slot = 0; slot_set_next(&grid->members, &slot); slot++) {
        link_slot(grid, slot);
    }
}

void grid_remove(Grid *grid, uint16_t slot) {
    uint16_t *link = &grid->first[bucket_of(cell_of(grid, grid->places[slot]))];
    while (*link != slot) {
        link = &grid->next[*link];
    }
    *link = grid->next[slot];
    slot_set_remove(&grid->members, slot);
}

void grid_put(Grid *grid, uint16_t slot, Place place) {
    assert(position_is_valid(place.position));
    if (slot_set_has(&grid->members, slot)) {
        if (bucket_of(cell_of(grid, place)) == bucket_of(cell_of(grid, grid->places[slot]))) {
            grid->places[slot] = place;
            return;
        }
        grid_remove(grid, slot);
    }
    grid->places[slot] = place;
    slot_set_add(&grid->members, slot);
    link_slot(grid, slot);
}

void grid_find(const Grid *grid, uint16_t slot, float range_m, const SlotSet *kept,
               SlotSet *found) {
    const Place *here = &grid->places[slot];
    float range_squared = range_m * 1000.0f * (range_m * 1000.0f);
    float reach_squared = (float)grid->cell_mm * (float)grid->cell_mm;
    Cell centre = cell_of(grid, *here);
    *found = (SlotSet){0};
    for (uint32_t i = 0; i < 9; i++) {
        Cell cell = {centre.x + i % 3 - 1, centre.z + i / 3 - 1, centre.space};
        for (uint16_t other = grid->first[bucket_of(cell)]; other != END;
             other = grid->next[other]) {
            const Place *there = &grid->places[other];
            float squared = grid_distance_squared_mm(here, there);
            if (there->space == here->space &&
                (squared <= range_squared ||
                 (squared <= reach_squared && slot_set_has(kept, other)))) {
                slot_set_add(found, other);
            }
        }
    }
    slot_set_remove(found, slot);
}
