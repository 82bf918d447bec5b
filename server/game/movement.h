// Where players may go, and how fast.
//
// A player earns distance at the top speed, and spends it by moving. What they can save up is one
// hop, or what a late packet needs if that is more. So walking, hopping and moves that arrive in a
// bunch all pass, and none of them beats the top speed on average.
#pragma once

#include "server/game/gathering/swinging.h"

typedef struct {
    uint16_t placement;
    uint16_t sequence; // of the newest move since the placement
    bool has_sequence;
    double allowance_m;
    uint64_t allowance_us; // when that was reckoned
} Mover;

// Besides the roster, it is given those who must hear that a player has moved.
typedef struct {
    Environment *env;
    Roster *roster;
    Replication *replication;
    Gathering *gathering;
    Swinging *swinging;

    uint64_t store_due_us; // when those who have moved are next stored; NEVER_US at first
    uint64_t moves_refused;
    Mover movers[PEERS_MAX]; // by slot
} Movement;

// Tells a player who has joined where they are.
void movement_join(Movement *movement, const Character *character);

void movement_move(Movement *movement, Character *character, const MoveMessage *move);

// Puts a character somewhere else at once, online or not. `cause` is the word for `placed`.
void movement_jump(Movement *movement, Character *character, uint32_t space, Root root,
                   const char *cause);

// Sends a character to a spawn point, if content no longer has the place where it stands.
void movement_rescue(Movement *movement, Character *character);

// Stores now and then the places of those who moved. Returns when it next has work.
uint64_t movement_update(Movement *movement);
