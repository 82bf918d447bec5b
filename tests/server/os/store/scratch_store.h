// A data folder of a test's own, with a small schema, for the tests of the store.
#pragma once

#include "server/os/store/sqlite/database.h"
#include "server/os/store/sqlite/sql.h"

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
    Database *database; // has the real schema, and the two tables above
    sqlite3 *sql;       // another connection to it
    Journal journal;
    Log log;
    Buffer logged;
    Error error;
} ScratchStore;

typedef struct {
    char text[PATH_MAX];
} ScratchPath;

// The database is open, and not yet started.
void scratch_store_create(ScratchStore *store);
void scratch_store_remove(ScratchStore *store);

// With no database yet.
void scratch_store_create_folder(ScratchStore *store);
void scratch_store_remove_tree(const char *path);

// As a stop and a start do.
void scratch_store_close(ScratchStore *store);
bool scratch_store_reopen(ScratchStore *store, FileSet migrations);

ScratchPath scratch_store_path(const ScratchStore *store, const char *name);
size_t scratch_store_count_files(const ScratchStore *store, const char *pattern);

void scratch_store_run(sqlite3 *connection, const char *statements);
int64_t scratch_store_integer(sqlite3 *connection, const char *query);

// Asks the one file of the folder that fits the pattern.
int64_t scratch_store_integer_in(const ScratchStore *store, const char *pattern, const char *query);

// Takes the journal's open batch, as if the one before were committed.
Batch scratch_store_take(ScratchStore *store);

// Commits it, which must succeed.
void scratch_store_commit(ScratchStore *store, DatabaseTime now);
