// Items on the ground. Anyone may pick up a pile, until it expires or newer ones crowd it out.
#pragma once

#include "server/game/character/character.h"
#include "server/game/world/replication.h"

typedef struct {
    Entity entity;
    Stack stack;
    uint32_t dropped_by; // 0 if nobody did, or once that player is erased
    uint64_t expires_age_ms;
    bool taken; // by the open transaction
} Pile;

// A zeroed one, with what it points to, is empty.
typedef struct {
    Environment *env;
    Replication *replication;
    EntityList piles; // so the oldest is first
    Map counts;       // of piles, by who dropped them
    uint32_t last_id;
} Ground;

void ground_restore(Ground *ground, RowSource stored);
void ground_free(Ground *ground);

// These return NULL if there is none.
Pile *ground_find(const Ground *ground, uint32_t pile_id);
Pile *ground_oldest(const Ground *ground);

// A pile that must go before the player, who may be 0, can drop another.
Pile *ground_in_the_way(const Ground *ground, uint32_t player_id);

// Takes a player's id off their piles.
void ground_disown(Ground *ground, uint32_t player_id);

// For the item transaction alone, as scripts/check-layers holds.
void ground_put_pile(Ground *ground, uint32_t player_id, uint32_t space, Position position,
                     Stack stack);
void ground_remove_pile(Ground *ground, Pile *pile);
