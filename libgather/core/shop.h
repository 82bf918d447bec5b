// The client's copy of the shop that the player has open. A zeroed one has none.
#pragma once

#include "gather/economy.h"
#include "libgather/core/event_queue.h"
#include "protocol/message.h"

typedef struct {
    GatherShop shown; // its fixture_id is 0 while none is open
    uint32_t buyback_millionths;
    ARRAY(GatherWare) wares;
} ClientShop;

void client_shop_clear(ClientShop *shop);

// Applies a message about the shop, and ignores any other. Returns false if memory ran out.
bool client_shop_receive(ClientShop *shop, EventQueue *events, const Message *message);
