// The right to write what a number stands for: a player's rows, or a name or a key that is about
// to be given out. One user in one world has it at a time, and the next finds all that they wrote
// in the database.
//
// Where worlds share the database, that takes a claim (server/journal/worlds.h), which is made
// again and again until it succeeds. A world that is alone has every hold at once.
#pragma once

#include "server/host/loading/reads.h"

enum {
    HOLD_RETRY_MS = 250
};

typedef enum {
    HOLD_CLAIMING, // until the claim is committed
    HOLD_CHECKING, // who has it now
    HOLD_REFUSED,  // until the next claim
    HOLD_OURS,
    HOLD_DROPPED // until the changes that were made under it are committed
} HoldStage;

typedef struct {
    int64_t thing;
    HoldStage stage;
    WorldName holder; // the last other world that was found to have it; or empty
    uint32_t refusals;

    CommitNumber after;
    Read *check;
    uint64_t retry_us;
} Hold;

typedef struct Holds Holds;

// `world` is this one's name, or NULL if it shares its database with none.
Holds *holds_create(Journal *journal, Reads *reads, const char *world);
void holds_destroy(Holds *holds);

// Whether holds_take may be called: nobody in this world has it, or is waiting for it.
bool holds_is_free(const Holds *holds, int64_t thing);

Hold *holds_take(Holds *holds, int64_t thing);

// At any stage. `after` is the batch of the last change that was made under it.
void holds_drop(Holds *holds, Hold *hold, CommitNumber after);

// Claims it again in the next update, since its holder has let go.
void hold_hurry(Hold *hold);

// Returns whether a hold has become ours, or free.
bool holds_update(Holds *holds, uint64_t now_us);

// Whether none is waiting for another world.
bool holds_are_settled(const Holds *holds);
