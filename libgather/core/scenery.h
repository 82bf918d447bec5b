// The client's copy of the resources, ground items and fixtures in range. A zeroed one is empty.
#pragma once

#include "gather/world.h"
#include "libgather/core/table.h"
#include "protocol/message.h"

typedef enum {
    SCENERY_RESOURCES,
    SCENERY_GROUND_ITEMS,
    SCENERY_FIXTURES,
    SCENERY_SORT_COUNT
} ScenerySort;

typedef struct {
    RowTable tables[SCENERY_SORT_COUNT]; // of the public structs
} ClientScenery;

// Empties it, with an event for each thing.
void client_scenery_clear(GatherClient *client);

// Returns false for a message that is about something else.
bool client_scenery_receive(GatherClient *client, const Message *message);
