// The one sequence of ids that the ledger and the events share, and the feed that it makes of them.
//
// No id is given twice, and each run of the server starts a long and random way past the last. So
// an id from a history that a restore has undone, however that was done, lies in no run's range.
#pragma once

#include "server/journal/feed.h"
#include "server/os/store/sqlite/tables.h"

// tables_apply, which also numbers the batch's rows of the feed. `run` is new at every start.
bool feed_ids_apply(sqlite3 *connection, StatementCache *cache, const Batch *batch, int64_t run,
                    Error *error);

// As database_read_feed.
bool feed_ids_read(sqlite3 *connection, FeedQuery query, FeedPage *page, Error *error);
