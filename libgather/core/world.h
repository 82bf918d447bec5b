// The client's copy of the entities in range, and the player's bag, bank, crafting, shop and trade.
#pragma once

#include "libgather/core/event_queue.h"
#include "libgather/core/shop.h"
#include "libgather/core/table.h"
#include "libgather/core/trade.h"
#include "protocol/message.h"

typedef enum {
    CLIENT_RESOURCES,
    CLIENT_GROUND_ITEMS,
    CLIENT_FIXTURES,
    CLIENT_ENTITY_TYPE_COUNT
} ClientEntityType;

typedef struct {
    RowTable entities[CLIENT_ENTITY_TYPE_COUNT]; // of the public structs
    GatherStack bag[BAG_SIZE_MAX];
    uint32_t bag_extent; // no cell from here on holds anything
    ARRAY(GatherStack) bank;
    GatherTrade trade;
    uint32_t crafting; // the recipe, or 0
    ClientShop shop;
} ClientWorld;

// Empties it, with an event for each entity. Call it on a zeroed one too, to number the bag's
// cells.
void client_world_clear(ClientWorld *world, EventQueue *events);

// Applies a message about these, and ignores any other. Returns false if memory ran out.
bool client_world_receive(ClientWorld *world, EventQueue *events, const Message *message);
