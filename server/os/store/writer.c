#include "server/os/store/writer.h"

#include "base/memory.h"
#include "platform/clock.h"
#include "server/os/limits.h"
#include "server/os/store/committer.h"

#include <stdlib.h>

typedef struct {
    bool wanted;
    int64_t ledger_unix_s;
    int64_t audit_unix_s;
} Pruning;

struct Writer {
    Committer *committer;
    uv_async_t *wake;
    uv_thread_t thread;

    uv_mutex_t mutex; // guards the rest, and is never held while the disk works
    uv_cond_t has_work;
    Batch batch; // its number is 0 where there is none
    Pruning pruning;
    WriterReport report;
    bool has_report;
    bool stopping;
};

static void try_commit(Writer *writer) {
    Batch batch = writer->batch;
    uv_mutex_unlock(&writer->mutex);
    WriterReport report = {0};
    uint64_t start_us = clock_monotonic_us();
    bool landed = committer_commit(writer->committer, &batch, &report.failure);
    if (landed) {
        report.committed = batch.number;
        report.commit_us = clock_monotonic_us() - start_us;
        buffer_free(&batch.changes);
    }

    uv_mutex_lock(&writer->mutex);
    writer->report = report;
    writer->has_report = true;
    uv_async_send(writer->wake);
    if (landed) {
        writer->batch = (Batch){0};
    } else if (!writer->stopping) {
        uv_cond_timedwait(&writer->has_work, &writer->mutex, COMMIT_RETRY_MS * US_PER_MS * 1000);
    }
}

static void prune_some(Writer *writer) {
    Pruning pruning = writer->pruning;
    writer->pruning.wanted = false;
    uv_mutex_unlock(&writer->mutex);
    bool more = committer_prune(writer->committer, "item_changes", pruning.ledger_unix_s) ||
                committer_prune(writer->committer, "audit", pruning.audit_unix_s);
    uv_mutex_lock(&writer->mutex);
    writer->pruning.wanted |= more;
}

// Commits and pruning take turns, so that neither can starve the other.
static void run(void *argument) {
    Writer *writer = argument;
    uv_mutex_lock(&writer->mutex);
    while (!writer->stopping) {
        if (writer->batch.number != 0) {
            try_commit(writer);
        } else if (!writer->pruning.wanted) {
            uv_cond_wait(&writer->has_work, &writer->mutex);
        }
        if (writer->pruning.wanted) {
            prune_some(writer);
        }
    }
    uv_mutex_unlock(&writer->mutex);
}

Writer *writer_start(sqlite3 *database, uv_async_t *wake) {
    Writer *writer = memory_alloc(1, sizeof *writer);
    writer->committer = committer_create(database);
    writer->wake = wake;
    memory_require(uv_mutex_init(&writer->mutex) == 0 && uv_cond_init(&writer->has_work) == 0 &&
                   uv_thread_create(&writer->thread, run, writer) == 0);
    return writer;
}

static void release_with_work(Writer *writer) {
    uv_mutex_unlock(&writer->mutex);
    uv_cond_signal(&writer->has_work);
}

void writer_stop(Writer *writer) {
    uv_mutex_lock(&writer->mutex);
    writer->stopping = true;
    release_with_work(writer);
    uv_thread_join(&writer->thread);

    uv_cond_destroy(&writer->has_work);
    uv_mutex_destroy(&writer->mutex);
    committer_destroy(writer->committer);
    buffer_free(&writer->batch.changes);
    free(writer);
}

void writer_submit(Writer *writer, Batch batch) {
    uv_mutex_lock(&writer->mutex);
    writer->batch = batch;
    release_with_work(writer);
}

void writer_prune(Writer *writer, int64_t ledger_unix_s, int64_t audit_unix_s) {
    uv_mutex_lock(&writer->mutex);
    writer->pruning = (Pruning){true, ledger_unix_s, audit_unix_s};
    release_with_work(writer);
}

bool writer_take_report(Writer *writer, WriterReport *report) {
    uv_mutex_lock(&writer->mutex);
    bool has_report = writer->has_report;
    if (has_report) {
        *report = writer->report;
    }
    writer->has_report = false;
    uv_mutex_unlock(&writer->mutex);
    return has_report;
}
