#include "server/os/store/writer.h"

#include "base/memory.h"
#include "platform/clock.h"

#include <assert.h>
#include <stdlib.h>

enum {
    RETRY_MS = 250,
    IDLE_CHECK_MS = 1000
};

struct Writer {
    Database *database;
    DataFolder *folder;
    uv_async_t *wake;
    uv_thread_t thread;

    uv_mutex_t mutex; // guards the rest, and is never held while the disk works
    uv_cond_t has_work;
    Batch batch; // its number is 0 where there is none
    DatabaseTime batch_time;
    CommitNumber committed;
    bool prune_wanted;
    Retention retention;
    DatabaseTime prune_time;
    WriterReport report;
    bool stopping;
};

// The database is looked at first: if the whole folder has gone, it is what can still be rescued.
static void check_files(Writer *writer, WriterReport *news) {
    news->status = database_check(writer->database, &news->failure);
    if (news->status == DATABASE_OK &&
        !data_folder_keep_lock(writer->folder, &news->relocked, &news->failure)) {
        news->status = writer->folder->is_taken ? DATABASE_FATAL : DATABASE_RETRY;
    }
}

// Locks the mutex again, and adds the news to the report.
static void publish(Writer *writer, const WriterReport *news) {
    uv_mutex_lock(&writer->mutex);
    WriterReport *report = &writer->report;
    if (news->committed != 0) {
        assert(report->committed ==
               0); // the loop hands in no batch before it has heard of this one
        report->committed = writer->committed = news->committed;
        report->commit_us = news->commit_us;
    }
    report->relocked |= news->relocked;
    report->status = news->status;
    report->failure = news->failure;
    writer->stopping |= news->status == DATABASE_FATAL;
    if (report->committed != 0 || report->status != DATABASE_OK || report->relocked) {
        uv_async_send(writer->wake);
    }
}

static bool wait_for_work(Writer *writer, uint64_t timeout_ms) {
    return uv_cond_timedwait(&writer->has_work, &writer->mutex, timeout_ms * US_PER_MS * 1000) == 0;
}

// Returns whether the batch has landed.
static bool try_commit(Writer *writer) {
    Batch batch = writer->batch;
    DatabaseTime now = writer->batch_time;
    uv_mutex_unlock(&writer->mutex);
    WriterReport news = {0};
    uint64_t start_us = clock_monotonic_us();
    check_files(writer, &news);
    if (news.status == DATABASE_OK) {
        news.status = database_commit(writer->database, &batch, now, &news.failure);
    }
    if (news.status == DATABASE_OK) {
        check_files(writer, &news); // one may have gone meanwhile, and nobody has been told yet
    }
    if (news.status == DATABASE_OK) {
        news.committed = batch.number;
        news.commit_us = clock_monotonic_us() - start_us;
        buffer_free(&batch.changes);
    }
    publish(writer, &news);
    if (news.committed != 0) {
        writer->batch = (Batch){0};
    }
    return news.committed != 0;
}

// Checks the files, and takes a step of pruning if that is wanted.
static void tend(Writer *writer) {
    bool prune = writer->prune_wanted;
    Retention retention = writer->retention;
    DatabaseTime now = writer->prune_time;
    writer->prune_wanted = false;
    uv_mutex_unlock(&writer->mutex);
    WriterReport news = {0};
    check_files(writer, &news);
    bool more =
        prune && news.status == DATABASE_OK && database_prune(writer->database, retention, now);
    if (news.status == DATABASE_RETRY) {
        news.status = DATABASE_OK; // until there is a batch to save, it troubles nobody
    }
    publish(writer, &news);
    writer->prune_wanted |= more;
}

// Commits and pruning take turns, so that neither can starve the other.
static void run(void *argument) {
    Writer *writer = argument;
    uv_mutex_lock(&writer->mutex);
    while (!writer->stopping) {
        if (writer->batch.number != 0 && !try_commit(writer)) {
            if (!writer->stopping) {
                wait_for_work(writer, RETRY_MS);
            }
        } else if (writer->prune_wanted ||
                   (!writer->stopping && !wait_for_work(writer, IDLE_CHECK_MS))) {
            tend(writer);
        }
    }
    uv_mutex_unlock(&writer->mutex);
}

Writer *writer_start(Database *database, DataFolder *folder, uv_async_t *wake) {
    Writer *writer = memory_alloc(1, sizeof *writer);
    *writer = (Writer){.database = database, .folder = folder, .wake = wake};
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
    buffer_free(&writer->batch.changes);
    free(writer);
}

void writer_submit(Writer *writer, Batch batch, DatabaseTime now) {
    uv_mutex_lock(&writer->mutex);
    assert(writer->batch.number == 0 && batch.number == writer->committed + 1);
    writer->batch = batch;
    writer->batch_time = now;
    release_with_work(writer);
}

void writer_prune(Writer *writer, Retention retention, DatabaseTime now) {
    uv_mutex_lock(&writer->mutex);
    writer->prune_wanted = true;
    writer->retention = retention;
    writer->prune_time = now;
    release_with_work(writer);
}

WriterReport writer_take_report(Writer *writer) {
    uv_mutex_lock(&writer->mutex);
    WriterReport report = writer->report;
    writer->report = (WriterReport){0};
    uv_mutex_unlock(&writer->mutex);
    return report;
}
