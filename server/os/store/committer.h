// Writes batches to the database, each whole and exactly once. It blocks.
#pragma once

#include "server/journal/journal.h"
#include "server/os/store/sql.h"

typedef struct Committer Committer;

// It borrows the connection.
Committer *committer_create(sqlite3 *database);
void committer_destroy(Committer *committer);

// After a failure, call it again with the same batch. That is safe even if the commit had landed.
bool committer_commit(Committer *committer, const Batch *batch, Error *error);

// Deletes up to PRUNE_ROWS rows of a log that are older than `before_unix_s`. Returns whether
// there may be more.
bool committer_prune(Committer *committer, const char *table, int64_t before_unix_s);
