// What the core sees of the other worlds that share its database. With SQLite there are none, and
// nothing here is used.
//
// Each running world has a lease, which its store renews, and a fencing number, which each of its
// commits must show. When another world wants something from one whose lease has ended, it raises
// that number: the world is *fenced*. It then holds nothing, nothing of it ever commits again, and
// it stops when it finds out. A world that starts again is a new one, which holds nothing either.
//
// Claims, releases and messages are changes like any other. So they take effect in their order,
// once, and together with the rest of their batch.
#pragma once

#include "protocol/limits.h"
#include "protocol/noise.h"
#include "server/journal/journal.h"

enum {
    WORLD_MESSAGE_KIND_LENGTH_MAX = 23,
    WORLD_MESSAGE_BODY_LENGTH_MAX = 4095,
    WORLD_LEASE_S = 10
};

typedef char WorldName[WORLD_NAME_LENGTH_MAX + 1];

// Names have no capitals, so that no two differ only in case.
bool worlds_is_name(const char *text);
#define WORLD_NAME_RULE "1 to 32 of a-z, 0-9, - and _"

// Whether each world has rows of its own in the table of this name, and sees no others. The rest
// are shared.
bool worlds_table_is_own(const char *table);

// --- Holding. Only the world that holds a character may write its rows. ---

// `thing` is a player's id, or any other number that the worlds agree on.
typedef struct {
    int64_t thing;
    WorldName world;
} HoldRow;

extern const Table HOLDS_TABLE;

// Takes the thing if nobody holds it, or if its holder's lease has ended, which fences that world.
// Otherwise it changes nothing. Once the batch is committed, a query of HOLDS_TABLE says which it
// was; and if the holder is this world, the rest of that query's answer stays true until it lets
// go. A row that names another world may be out of date at once, and one that is missing means
// that the holder has just let go.
CommitNumber worlds_claim(Journal *journal, const char *own_name, int64_t thing);

// Does nothing unless this world holds it.
CommitNumber worlds_release(Journal *journal, const char *own_name, int64_t thing);

// --- The list of worlds. ---

// What a world says of itself, with journal_put. A query of WORLDS_TABLE finds only those whose
// lease is running, and that have said so since they started.
typedef struct {
    WorldName name;
    WorldName instance_of; // worlds that agree in this serve the same place
    char address[WORLD_ADDRESS_LENGTH_MAX + 1];
    char web_address[WORLD_ADDRESS_LENGTH_MAX + 1];
    uint8_t public_key[NOISE_KEY_SIZE];
    int64_t players;
    int64_t capacity;
    int64_t is_draining;
} WorldRow;

extern const Table WORLDS_TABLE;

// --- Messages. ---

typedef struct {
    WorldName recipient; // empty for every other world
    WorldName sender;
    char kind[WORLD_MESSAGE_KIND_LENGTH_MAX + 1];
    int64_t thing; // what it is about, if the kind needs that
    char body[WORLD_MESSAGE_BODY_LENGTH_MAX + 1];
} WorldMessage;

extern const Table WORLD_MESSAGES_TABLE;

// Each recipient that is running at the commit gets the message once, and after the sender's
// earlier ones, however long its connection is down, unless it stops or is fenced first. A query
// that it makes then sees the sender's batch. A world that starts later reads that batch instead.
CommitNumber worlds_send(Journal *journal, const WorldMessage *message);

// --- Ids that no other world gets. ---

typedef enum {
    SHARED_IDS_PLAYERS,
    SHARED_IDS_REPORTS
} SharedIds;

// The ids that were asked for start at `first`, unless there is a `failure`.
typedef void IdsTaken(void *request, int64_t first, const char *failure);
