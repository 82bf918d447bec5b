// Where players may go, and how fast.
//
// A player earns distance at the top speed, and spends it by moving. What they can save up is one
// hop, or what a late packet needs if that is more. So walking, hopping and moves that arrive in a
// bunch all pass, and none of them beats the top speed on average. In a space with a collision
// mesh, a move must also pass the rules of collision/collision.h.
#pragma once

#include "server/game/economy/crafting.h"
#include "server/game/economy/shops.h"
#include "server/game/gathering/swinging.h"

typedef struct {
    uint16_t placement;
    uint16_t sequence; // of the newest move
    bool has_sequence; // there has been one since the placement
    bool may_be_stuck; // since a reload
    double allowance_m;
    uint64_t allowance_us; // when that was reckoned
    Footing footing;
} Mover;

// Besides the roster, it is given those who must hear that a player has moved.
typedef struct {
    Environment *env;
    Roster *roster;
    Replication *replication;
    Gathering *gathering;
    Swinging *swinging;
    Crafting *crafting;
    Shops *shops;

    uint64_t store_due_us; // when those who have moved are next stored; NEVER_US at first
    uint64_t moves_refused;
    Rate searches; // for ways round walls
    bool any_may_be_stuck;
    uint32_t rescue_work;    // in this update
    Mover movers[PEERS_MAX]; // by slot
} Movement;

// Tells a player who has joined where they are.
void movement_join(Movement *movement, const Character *character);

void movement_move(Movement *movement, Character *character, const MoveMessage *move);

// Whether a player can be at this place. One that is inside a solid, or under the ground, is moved
// up to where they can, if there is such a place.
bool movement_find_room(Movement *movement, uint32_t space, Position *position);

// Puts a character somewhere else at once, online or not. `cause` is the word for `placed`. A place
// that does not come from content must have passed movement_find_room.
void movement_jump(Movement *movement, Character *character, uint32_t space, Root root,
                   const char *cause);

// Lifts a character out of what is solid. It goes to a spawn point if that fails, or if content no
// longer has the place where it stands.
void movement_rescue(Movement *movement, Character *character);

// The same for a player who is online when content changes. Searching a mesh for a whole crowd
// would hold up the loop, so that part is left to the next updates.
void movement_adopt(Movement *movement, Character *character);

// Rescues, and now and then stores the places of those who moved. Returns when it next has work.
uint64_t movement_update(Movement *movement);
