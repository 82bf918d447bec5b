// The players who are in memory, each with their account, character and blocks. Everyone else is
// only in the database.
//
// A player is loaded when something first pins them, such as a login or a command, and stays until
// nothing does. Only a resident's rows are ever written, and a load waits for their hold, so it
// never reads anything older than the last change, whichever world made that.
//
// A world that cannot have a player asks the one that holds them to let go. That one does, unless
// they are playing there and this is no login. If it does not answer, its lease decides.
#pragma once

#include "server/host/accounts.h"
#include "server/journal/worlds.h"

typedef struct Host Host;
typedef struct Residents Residents;

typedef enum {
    RESIDENT_NONE,
    RESIDENT_COMING,
    RESIDENT_PRESENT, // though with no account, if that is erased or yet to be made
    RESIDENT_PLAYING_ELSEWHERE,
    RESIDENT_FAILED
} ResidentStatus;

typedef enum {
    PIN_PLAIN,
    PIN_TAKING_OVER // it ends their session in another world
} PinKind;

Residents *residents_create(Host *host, RowSource stored);
void residents_destroy(Residents *residents);

// Each pin needs its unpin, of the same kind. A player leaves memory only in residents_update.
void residents_pin(Residents *residents, uint32_t player_id, PinKind kind);
void residents_unpin(Residents *residents, uint32_t player_id, PinKind kind);

ResidentStatus residents_status(const Residents *residents, uint32_t player_id);

// Of one who is pinned: the world that was last found to hold them, or an empty text.
const char *residents_holder(const Residents *residents, uint32_t player_id);
const char *residents_failure(const Residents *residents, uint32_t player_id);

size_t residents_count(const Residents *residents);

// While the calls with true outnumber those with false, nobody leaves memory.
void residents_keep_all(Residents *residents, bool keeps);

// Returns whether the message was one of this module's.
bool residents_hear(Residents *residents, const WorldMessage *message);

// Loads and unloads, and sends every read that waits. Returns when it next has work, which is now
// if anything has come that a Fetch may be waiting for.
uint64_t residents_update(Residents *residents);
