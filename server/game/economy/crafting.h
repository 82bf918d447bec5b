// Crafting sessions: how one starts, makes and ends, and the fires that they light.
//
// A player gathers or crafts, never both. So a session here shows its tool with the messages of
// gathering, and ends for its reasons, besides some of its own.
#pragma once

#include "server/game/gathering/gathering.h"
#include "server/game/world/fixtures.h"

typedef struct {
    Character *character; // NULL while there is no session
    uint32_t recipe;
    uint32_t left; // makings
    uint32_t tool; // the one that shows, or 0
    uint64_t due_tick;
    Position stood_at;
} CraftingSession;

// A zeroed one, with what it points to, has no sessions. Its owner frees `active`.
typedef struct {
    Environment *env;
    Fixtures *fixtures;
    Transaction *transaction;
    Gathering *gathering;

    CraftingSession sessions[PEERS_MAX]; // by slot
    ARRAY(uint16_t) active;              // their slots
    uint64_t due_tick;                   // no session has work before it
    const Character *making;             // whose making is being committed

    uint64_t ticks;      // on which sessions were due
    uint64_t ticks_late; // that ran a whole tick or more after their time
} Crafting;

// Starts `count` makings of the recipe with this number. At the recipe in hand, it only sets how
// many are left.
Refusal crafting_start(Crafting *crafting, Character *character, uint32_t number, uint32_t count);

// NULL if they have none, or are offline.
const CraftingSession *crafting_session(const Crafting *crafting, const Character *character);

// These three do nothing where there is no session, and are called as those of gathering.h are.
void crafting_stop(Crafting *crafting, const Character *character, StopReason reason);
void crafting_follow(Crafting *crafting, const Character *character);
void crafting_review(Crafting *crafting, const Character *character);

// Call it when a station has gone.
void crafting_review_all(Crafting *crafting);

// Makes what is due. Returns when it next has work.
uint64_t crafting_update(Crafting *crafting);

// Puts out the fires that are due, while the journal works. Returns when it next has work.
uint64_t crafting_burn_out(Crafting *crafting);
