// The thread that commits, so that the loop never waits for the disk.
//
// It takes one batch at a time, and retries it for as long as that may help. Between batches it
// prunes the logs, and checks that the database and the folder are still ours. Every function here
// is for the loop's thread.
#pragma once

#include "server/os/store/database.h"

#include <uv.h>

typedef struct Writer Writer;

// What has happened since the last report. A zeroed one says that nothing has.
typedef struct {
    CommitNumber committed; // 0 if no batch was
    uint64_t commit_us;
    DatabaseStatus status; // of what was tried after that; once it is fatal, nothing more is
    Error failure;
    bool relocked; // the lock file had gone, and has been made again
} WriterReport;

// The thread has the database and the folder's lock to itself until writer_stop. It signals `wake`
// when it has news.
Writer *writer_start(Database *database, DataFolder *folder, uv_async_t *wake);

// Waits for the attempt that is under way, and gives up on a batch that has not landed.
void writer_stop(Writer *writer);

// Takes the batch over. The one before must have been reported as committed.
void writer_submit(Writer *writer, Batch batch, DatabaseTime now);

void writer_prune(Writer *writer, Retention retention, DatabaseTime now);

WriterReport writer_take_report(Writer *writer);
