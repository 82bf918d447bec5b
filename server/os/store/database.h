// What the store needs of a database engine. The folders `sqlite` and `postgres` hold the two
// that there are, and each has the function that opens it.
//
// Every call blocks. One thread at a time may use a Database, but any thread may at any time call
// the functions that take it as const.
#pragma once

#include "base/file_set.h"
#include "base/log.h"
#include "protocol/noise.h"
#include "server/journal/feed.h"
#include "server/journal/query.h"
#include "server/journal/worlds.h"
#include "server/os/data_folder.h"

enum {
    DATABASE_PRUNE_ROWS = 2000 // of each log, to a transaction
};

typedef struct Database Database;

typedef enum {
    DATABASE_OK,
    DATABASE_RETRY, // such as a full disk or another program's lock: the same call may yet succeed
    DATABASE_FATAL  // it never will, as when the world is fenced, or it would not be found again
} DatabaseStatus;

typedef struct {
    int64_t uptime_s; // how long the world has run, over all its starts
    int64_t unix_s;
} DatabaseTime;

// For how long the logs keep a row; 0 is for ever.
typedef struct {
    uint32_t history_days;
    uint32_t audit_days;
} Retention;

// The files of migrations/. The nth takes a database to version n.
extern const FileSet embedded_migrations;

void database_close(Database *database);

// The key that clients pin. It also tells one world from another.
const NoiseKeyPair *database_identity(const Database *database);
int64_t database_uptime_at_open_s(const Database *database);

// Visits every row in key order, and logs those that it leaves out. It fails only if the table
// itself cannot be read.
bool database_read_table(Database *database, const Table *table, RowVisitor *visit, void *context,
                         const Log *log, Error *error);

// Answers all the selects from one committed state.
bool database_query(const Database *database, Query *query, Error *error);

// Fills a zeroed page with committed rows, leaving out any that cannot be read.
bool database_read_log(const Database *database, const LogQuery *query, LogPage *page,
                       Error *error);

// Likewise for the feed. Its ids rise from one commit to any that began after it, none is ever
// given twice, and no row ever appears behind the page's cursor.
bool database_read_feed(const Database *database, FeedQuery query, FeedPage *page, Error *error);

// As Services.take_ids, for a database that worlds can share.
bool database_take_ids(const Database *database, SharedIds kind, uint32_t count, int64_t *first,
                       Error *error);

// Takes the next message from another world, if one has come. It does not block.
bool database_take_message(const Database *database, WorldMessage *message);

// Ends the reading at start-up, and allows the calls below.
void database_start(Database *database);

// Whether a commit would still go where the next start will look for it. Ask before each write,
// and again before telling anyone of it.
DatabaseStatus database_check(Database *database, Error *error);

// Stores the batch whole and exactly once, even if a call that was to be retried had stored it.
DatabaseStatus database_commit(Database *database, const Batch *batch, DatabaseTime now,
                               Error *error);

// Deletes some rows of the logs that have outlived their retention both by uptime and by their
// dates, and returns whether there may be more. A failure shows in the commits. No batch may be
// waiting for its retry.
bool database_prune(Database *database, Retention retention, DatabaseTime now);
