// What resources, items on the ground and fixtures have in common: an id and a place.
#pragma once

#include "base/memory.h"
#include "protocol/message.h"

typedef struct Thing Thing;
typedef struct Patch Patch;

// How players are told of one sort of thing.
typedef struct {
    Message (*entered)(const Thing *thing);
    Message (*left)(const Thing *thing);
} ThingType;

// The first member of whatever it stands for, so that a pointer to either is one to both.
struct Thing {
    const ThingType *type;
    uint32_t id;
    uint32_t space;
    Position position;
    Patch *patch; // NULL while it is not in the scenery
};

// In the order of their ids. It owns them.
typedef ARRAY(Thing *) Things;

void things_free(Things *things);

// NULL if there is none.
Thing *things_find(const Things *things, uint32_t id);

void things_insert(Things *things, Thing *thing);
void things_destroy(Things *things, Thing *thing);
