// Items on the ground. Anyone may pick up a pile, until it expires or newer ones crowd it out.
#pragma once

#include "protocol/message.h"
#include "server/game/ruling.h"
#include "server/game/types.h"
#include "server/game/world/things.h"

#define COUNTER_LAST_PILE "last_ground_item_id"

typedef struct {
    Thing thing;
    Stack stack;
    uint32_t dropped_by; // 0 once that player is erased
    uint64_t expires_age_ms;
} Pile;

typedef struct {
    Things piles; // so the oldest is first
    uint32_t last_id;
} Ground;

// Adds a copy of a pile that is already stored.
void ground_restore(Game *game, const Pile *pile);

// Makes a pile at the character's feet. The caller records its cause in the ledger.
void ground_put(Game *game, const Character *character, Stack stack);

// Takes a player's id off their piles.
void ground_disown(Game *game, uint32_t player_id);

Ruling ground_drop(Game *game, Player *player, const Message *request);
Ruling ground_pick_up(Game *game, Player *player, const Message *request);

// Returns when it next has work.
uint64_t ground_expire_due(Game *game);
