#include "server/game/world/things.h"

#include <stdlib.h>
#include <string.h>

void things_free(Things *things) {
    for (size_t i = 0; i < things->count; i++) {
        free(things->items[i]);
    }
    free(things->items);
}

// Where the id is, or belongs.
static size_t place_of(const Things *things, uint32_t id) {
    size_t low = 0;
    size_t high = things->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (things->items[middle]->id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Thing *things_find(const Things *things, uint32_t id) {
    size_t at = place_of(things, id);
    return at < things->count && things->items[at]->id == id ? things->items[at] : NULL;
}

void things_insert(Things *things, Thing *thing) {
    size_t at = place_of(things, thing->id);
    ARRAY_RESERVE(things, things->count + 1);
    memmove(&things->items[at + 1], &things->items[at], (things->count++ - at) * sizeof(Thing *));
    things->items[at] = thing;
}

void things_destroy(Things *things, Thing *thing) {
    size_t at = place_of(things, thing->id);
    memmove(&things->items[at], &things->items[at + 1], (--things->count - at) * sizeof(Thing *));
    free(thing);
}
