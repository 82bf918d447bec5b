// The thread that commits, so that the loop never waits for the disk.
//
// It takes one batch at a time and retries it until it lands. Between batches it prunes the logs.
// Every function here is for the loop's thread.
#pragma once

#include "server/journal/journal.h"
#include "server/os/store/sql.h"

#include <uv.h>

typedef struct Writer Writer;

// How the last attempt ended.
typedef struct {
    CommitNumber committed; // 0 if it failed, and is being retried
    uint64_t commit_us;
    Error failure;
} WriterReport;

// The thread has the connection to itself until writer_stop. It signals `wake` when it has news.
Writer *writer_start(sqlite3 *database, uv_async_t *wake);

// Waits for the attempt that is under way, and gives up on a batch that has not landed.
void writer_stop(Writer *writer);

// Takes the batch over. The one before must have been reported as committed.
void writer_submit(Writer *writer, Batch batch);

// Deletes what is older than these times from the ledger and the audit log.
void writer_prune(Writer *writer, int64_t ledger_unix_s, int64_t audit_unix_s);

// Returns false if no attempt has ended since the last call.
bool writer_take_report(Writer *writer, WriterReport *report);
