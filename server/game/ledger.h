// The record of every item that is made, moved or destroyed. There are no causes but these.
#pragma once

#include "server/game/types.h"

typedef enum {
    HOLDER_NONE, // the source of what is made, and the destination of what is destroyed
    HOLDER_BAG,
    HOLDER_EQUIPMENT,
    HOLDER_BANK,
    HOLDER_GROUND
} Holder;

typedef enum {
    CAUSE_STARTER_KIT,
    CAUSE_GATHER,
    CAUSE_BAIT,
    CAUSE_EQUIP,
    CAUSE_UNEQUIP,
    CAUSE_DROP,
    CAUSE_PICK_UP,
    CAUSE_EXPIRE,
    CAUSE_CROWDED_OUT,
    CAUSE_DEPOSIT,
    CAUSE_WITHDRAW,
    CAUSE_GIVE,
    CAUSE_TAKE
} Cause;

typedef struct {
    Cause cause;
    Holder source;
    Holder destination;
    const char *other;        // the operator or the kind of resource; may be NULL
    uint32_t other_player_id; // who had dropped what is picked up
} Transfer;

// A stack of nothing is not recorded.
void ledger_record(Game *game, uint32_t player_id, Stack stack, Transfer transfer);
