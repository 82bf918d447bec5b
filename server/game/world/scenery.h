// Which things each player knows of.
//
// A player watches whole patches, and knows exactly the things in them. So a change goes to a
// patch's watchers with no search, and a move costs nothing until it has covered SCENERY_STEP_M.
#pragma once

#include "server/game/types.h"
#include "server/game/world/patches.h"

typedef struct {
    uint32_t space;
    Position anchor; // where the player stood when their range was last reckoned
    ARRAY(Patch *) watched;
    bool pending; // `watched` may not match the anchor yet
    bool synced;  // it has matched once since they joined
} Outlook;

typedef struct {
    Patches patches;
    ARRAY(Player *) pending;
    uint64_t pending_due_us;
    uint64_t last_mark;
} Scenery;

void scenery_free(Scenery *scenery);

// --- Things. `after` is the commit that the news waits for. ---

void scenery_add(Game *game, Thing *thing, CommitNumber after);
void scenery_remove(Game *game, Thing *thing, CommitNumber after);

// Those who know the thing both before and after get `moved`; for the others it enters or leaves.
void scenery_move(Game *game, Thing *thing, Position to, const Message *moved);

// To everyone who knows the thing.
void scenery_tell(Game *game, const Thing *thing, const Message *message, CommitNumber after);

// --- Players. ---

// Call it when their position has changed.
void scenery_follow(Game *game, Player *player);

// Call it when the range has changed.
void scenery_review_all(Game *game);

void scenery_forget(Game *game, Player *player);

// Sends what players have room for. Returns when it next has work.
uint64_t scenery_update(Game *game);
