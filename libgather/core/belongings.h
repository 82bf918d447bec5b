// The client's copy of the player's bag and bank, and the news of their gathering. A zeroed one is
// empty.
#pragma once

#include "base/memory.h"
#include "gather/world.h"
#include "protocol/message.h"

typedef struct {
    GatherStack bag[BAG_SLOTS];
    ARRAY(GatherStack) bank;
} ClientBelongings;

// Empties it, and numbers the places in the bag.
void client_belongings_clear(ClientBelongings *belongings);

// Returns false for a message that is about something else.
bool client_belongings_receive(GatherClient *client, const Message *message);
