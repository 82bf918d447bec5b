// The rows of any Table, to and from SQL. Names come from our own code, and values are always
// bound. What writes here does so in its caller's transaction.
#pragma once

#include "base/memory.h"
#include "server/os/store/database.h"
#include "server/os/store/sqlite/sql.h"

typedef struct {
    const Table *table;
    size_t delete_by;
    sqlite3_stmt *statement;
} CachedStatement;

// A zeroed one is empty. It serves one connection, and is freed before that is closed.
typedef ARRAY(CachedStatement) StatementCache;

void tables_free_cache(StatementCache *cache);

// As database_read_table and database_read_log.
bool tables_read(sqlite3 *connection, const Table *table, RowVisitor *visit, void *context,
                 const Log *log, Error *error);
bool tables_read_log(sqlite3 *connection, const LogQuery *query, LogPage *page, Error *error);

// Fills in the answer.
bool tables_select(sqlite3 *connection, Select *select, Error *error);

// Adds the log's rows with ids past `after`, up to `until`, to the page's entries.
bool tables_read_range(sqlite3 *connection, const Table *table, int64_t after, int64_t until,
                       FeedPage *page, Error *error);

// Each change that adds to the feed takes the id after `last_feed_id`, and moves that on.
bool tables_adds_to_feed(const Change *change);
bool tables_apply(sqlite3 *connection, StatementCache *cache, const Batch *batch,
                  int64_t *last_feed_id, Error *error);

// Writes afresh the tables that may hold names and secrets, so that no page keeps a deleted one.
bool tables_rewrite(sqlite3 *connection, Error *error);

// Up to schema 3, /Set stored the password as plain text. This puts its hash there, if it is plain.
bool tables_hash_password(sqlite3 *connection, bool *was_plain, Error *error);

// Fills in the columns that follow from a name, for the accounts that lack them, in a transaction
// of its own. After a failure the connection must be closed.
bool tables_index_names(sqlite3 *connection, Error *error);

// Records how the dates of the logs' next rows stand to the uptime.
bool tables_note_epoch(sqlite3 *connection, DatabaseTime now, Error *error);

// As database_prune.
bool tables_prune(sqlite3 *connection, Retention retention, DatabaseTime now, bool *more,
                  Error *error);
