// A data folder of a test's own, with a small schema, for the tests of the store.
#pragma once

#include "server/journal/journal.h"
#include "server/os/store/database.h"

typedef struct {
    int64_t player_id;
    char name[8];
    uint8_t mark[4];
} ScratchPet;

typedef struct {
    int64_t player_id;
    int64_t unix_s;
    char deed[16];
    int64_t other_id;
} ScratchDeed;

extern const Table SCRATCH_PETS;  // keyed by player_id
extern const Table SCRATCH_DEEDS; // a log

typedef struct {
    DataFolder folder;
    sqlite3 *database; // has the real schema, and the two tables above
    Log log;
    Buffer logged;
} ScratchStore;

void scratch_store_open(ScratchStore *store);

// Closes the database, if it is open, and removes the folder.
void scratch_store_remove(ScratchStore *store);

void scratch_store_run(sqlite3 *database, const char *statements);
int64_t scratch_store_integer(sqlite3 *database, const char *query);

// Takes the journal's open batch, as if the one before were committed.
Batch scratch_store_take(Journal *journal);
