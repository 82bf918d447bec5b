// What one login, request, command or script needs from the database.
//
// Such work is written as if everything were in memory. Where something is not, the function here
// starts to get it, returns nothing, and marks the fetch as waiting. The work then gives up, having
// changed nothing, and is tried again from its start once fetch_is_ready:
//
//     fetch_begin(fetch, host);
//     Account *account = fetch_player(fetch, fetch_row_by_name(fetch, name));
//     if (fetch->status == FETCH_WAITING) {
//         return; // until fetch_is_ready
//     }
//     ...
//     fetch_clear(fetch);
//
// A fetch keeps its answers and its players until it is cleared. A zeroed one is empty.
#pragma once

#include "base/map.h"
#include "server/host/loading/holds.h"
#include "server/host/loading/residents.h"

enum {
    FETCH_PATIENCE_S = 15, // longer than a lease
    FETCH_CLAIMS_MAX = NAME_SKELETON_COUNT + 1
};

// Of one attempt. A later one outweighs an earlier.
typedef enum {
    FETCH_OK,
    FETCH_FAILED,
    FETCH_WAITING
} FetchStatus;

typedef struct Fetch {
    FetchStatus status;
    Error failure;
    WorldName elsewhere; // if it has failed since the player is playing in that world

    PinKind pin_kind;     // its owner may set it before the first attempt
    uint64_t deadline_us; // 0 until it first waits

    Host *host;
    ARRAY(Read *) reads;
    Map reads_by_question;
    Read *ids_read; // the latest of accounts by id
    ARRAY(uint32_t) pinned;
    ARRAY(Hold *) holds;
    bool has_claimed;
    int64_t awaited_thing;    // a hold that another in this world has; or 0
    const bool *awaited_flag; // or NULL
} Fetch;

void fetch_begin(Fetch *fetch, Host *host);
bool fetch_is_ready(const Fetch *fetch);
void fetch_clear(Fetch *fetch);

// Forgets what it has read and how long it has waited, and keeps its players.
void fetch_renew(Fetch *fetch);

// Waits until the flag, which must outlast the fetch, is false.
void fetch_await(Fetch *fetch, const bool *is_busy);

// The answered select, or NULL. It has only what is committed.
const Select *fetch_select(Fetch *fetch, const Select *select);

// For one that may walk a whole table. It is asked once for each `label`, of more than 8 bytes,
// even if a later attempt puts it differently.
const Select *fetch_slow_select(Fetch *fetch, const char *label, const Select *select);

// --- Accounts to look at, as they are now. Each is NULL if there is none, or none yet. ---

const AccountRow *fetch_row_by_id(Fetch *fetch, uint32_t player_id);
const AccountRow *fetch_row_by_key(Fetch *fetch, const uint8_t key[ACCOUNT_KEY_SIZE]);
const AccountRow *fetch_row_by_name(Fetch *fetch, const char *name);

// One whose name is or looks like this one, other than `own_id`.
const AccountRow *fetch_row_alike(Fetch *fetch, const char *name, uint32_t own_id);

// Never NULL.
const char *fetch_name(Fetch *fetch, uint32_t player_id);

// --- What is to be changed. ---

// Has that player in memory, with their character if they have one. NULL gives NULL.
Account *fetch_player(Fetch *fetch, const AccountRow *row);

// Keeps a name and a key, either of which may be NULL, from being given out by anyone else. Once
// this returns true, what the fetch reads of them stays true. One fetch has one claim.
bool fetch_claim(Fetch *fetch, const char *name, const uint8_t key[ACCOUNT_KEY_SIZE]);
