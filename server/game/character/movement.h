// Where players may go, and how fast.
//
// A player earns distance at the top speed, and spends it by moving. What they can save up is one
// hop, or what a late packet needs if that is more. So walking, hopping and moves that arrive in a
// bunch all pass, and none of them beats the top speed on average.
#pragma once

#include "protocol/messages/session.h"
#include "server/game/types.h"

typedef struct {
    uint16_t placement;
    uint16_t sequence; // of the newest move since the placement
    bool has_sequence;
    double allowance_m;
    uint64_t allowance_us; // when that was reckoned
} Movement;

// Tells a player who has joined where they are.
void movement_begin(Game *game, Player *player);

void movement_move(Game *game, Player *player, const MoveMessage *move);

// Puts a character somewhere else at once, online or not. `cause` is the word for `placed`.
void movement_jump(Game *game, Character *character, uint32_t space, Root root, const char *cause);

// Sends a character to a spawn point, if content no longer has the place where it stands.
void movement_rescue(Game *game, Character *character);

// Whether a resource, a bank, a door or an item on the ground is near enough to use.
bool movement_reaches(const Game *game, const Character *character, uint32_t space,
                      Position position);

// Stores now and then the places of those who moved. Returns when it next has work.
uint64_t movement_update(Game *game);
