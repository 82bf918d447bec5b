// Turns a player's swings into sessions. A swing decides only whether a session runs, never when it
// rolls, so a client that fakes swings earns what a click would.
#pragma once

#include "protocol/reach.h"
#include "server/game/gathering/gathering.h"

typedef struct Swinger Swinger;

// A zeroed one, with what it points to, has seen nothing.
typedef struct {
    Environment *env;
    Gathering *gathering;
    const EntityGrid *grid;
    bool content_accepts; // swings, at any kind
    uint64_t swings;

    // By slot. The first is an array of its own, since it is read for every pose of a crowd.
    uint64_t reach_wanted_us[PEERS_MAX];
    Position stood_at[PEERS_MAX];
    Swinger *swingers[PEERS_MAX]; // NULL until there has been something to swing at
} Swinging;

void swinging_free(Swinging *swinging);

// Call it when new content is in force.
void swinging_adopt(Swinging *swinging);

// Call it when the player's position has changed. `jumped` marks a join, a teleport or a door.
void swinging_follow(Swinging *swinging, const Character *character, bool jumped);
void swinging_leave(Swinging *swinging, uint16_t slot);

bool swinging_wants_reach(const Swinging *swinging, uint16_t slot);
void swinging_take_reach(Swinging *swinging, Character *character, const Reach *reach);
