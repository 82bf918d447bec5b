// Commits a world's batches to PostgreSQL, each in one round trip.
#pragma once

#include "server/os/store/database.h"
#include "server/os/store/postgres/session.h"

typedef struct {
    const Table *table;
    size_t delete_by;
} PreparedChange;

// Start with the first two members.
typedef struct {
    Session session;
    int64_t fence; // the world's fencing number

    ARRAY(PreparedChange) prepared; // the nth is the statement `changeN`...
    uint64_t prepared_opening;      // ...of this connection of the session
} Committer;

void committer_free(Committer *committer);

// As database_commit.
DatabaseStatus committer_commit(Committer *committer, const Batch *batch, DatabaseTime now,
                                Error *error);
