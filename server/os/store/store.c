#include "server/os/store/store.h"

#include "base/memory.h"
#include "platform/clock.h"
#include "server/os/limits.h"
#include "server/os/store/backups.h"
#include "server/os/store/database.h"
#include "server/os/store/table_reader.h"
#include "server/os/store/trusted_clock.h"
#include "server/os/store/writer.h"

#include <sodium.h>

#define SECONDS_PER_DAY 86400

struct Store {
    const DataFolder *folder;
    const Settings *settings;
    Log log;
    sqlite3 *database; // the writer's, once that has started
    NoiseKeyPair identity;
    bool unreadable;
    Error unreadable_cause;

    uv_async_t wake;
    Writer *writer;
    Backups backups;
    Jobs queries;
    uint64_t prune_us;
    TrustedClock clock;
    uint64_t commits;
    uint64_t commit_us;
};

typedef struct {
    Job job;
    const char *database;
    LogQuery query; // its text is our copy
    LogRead *done;
    void *request;

    bool answered;
    Buffer rows;
    Error error;
} QueryJob;

Store *store_open(uv_loop_t *loop, const DataFolder *folder, const Settings *settings, Log log,
                  Error *error) {
    Store *store = memory_alloc(1, sizeof *store);
    *store = (Store){.folder = folder, .settings = settings, .log = log, .queries.loop = loop};
    store->database = database_open(folder, embedded_migrations, &log, error);
    if (!store->database || !database_read_identity(store->database, &store->identity, error)) {
        sqlite3_close(store->database);
        free(store);
        return NULL;
    }
    backups_init(&store->backups, loop, folder, settings, log);
    uv_async_init(loop, &store->wake, NULL);
    store->wake.data = store;
    return store;
}

static void on_closed(uv_handle_t *wake) {
    Store *store = wake->data;
    sodium_memzero(&store->identity, sizeof store->identity);
    free(store);
}

void store_close(Store *store) {
    if (store->writer) {
        writer_stop(store->writer);
    }
    sqlite3_close(store->database);
    uv_close((uv_handle_t *)&store->wake, on_closed);
}

NoiseKeyPair store_identity(const Store *store) {
    return store->identity;
}

static void read_rows(void *source, const Table *table, RowVisitor *visit, void *context) {
    Store *store = source;
    Error error;
    if (!table_read(store->database, table, visit, context, &store->log, &error)) {
        store->unreadable = true;
        error_set(&store->unreadable_cause,
                  "cannot read the table %s of %s: %s; restore a backup with --restore",
                  table->name, store->folder->database, error.message);
    }
}

RowSource store_rows(Store *store) {
    return (RowSource){read_rows, store};
}

bool store_start(Store *store, Error *error) {
    if (store->unreadable) {
        return error_set(error, "%s", store->unreadable_cause.message);
    }
    store->writer = writer_start(store->database, &store->wake);
    store->clock = trusted_clock_start(clock_monotonic_us(), clock_unix_s());
    return true;
}

static int64_t kept_since_unix_s(int64_t unix_s, uint32_t days) {
    return days == 0 ? INT64_MIN : unix_s - (int64_t)days * SECONDS_PER_DAY;
}

void store_update(Store *store, Host *host, uint64_t now_us) {
    WriterReport report;
    if (writer_take_report(store->writer, &report)) {
        if (report.committed != 0) {
            store->commits++;
            store->commit_us += report.commit_us;
            host_committed(host, report.committed);
        } else {
            host_commit_failed(host, report.failure.message);
        }
    }
    if (now_us >= store->prune_us) {
        store->prune_us = now_us + PRUNE_INTERVAL_S * US_PER_S;
        int64_t unix_s = trusted_clock_read(&store->clock, now_us, clock_unix_s());
        writer_prune(store->writer, kept_since_unix_s(unix_s, store->settings->history_days),
                     kept_since_unix_s(unix_s, store->settings->audit_days));
    }
    jobs_update(&store->queries);
    backups_update(&store->backups, now_us);
}

void store_commit(Store *store, Host *host) {
    Batch batch;
    if (host_take_batch(host, &batch)) {
        writer_submit(store->writer, batch);
    }
}

bool store_is_idle(const Store *store) {
    return jobs_are_idle(&store->queries) && jobs_are_idle(&store->backups.jobs);
}

void store_backup(Store *store, const char *path, BackupDone *done, void *request) {
    backups_request(&store->backups, path, done, request);
}

static void run_query(Job *job) {
    QueryJob *query = (QueryJob *)job;
    sqlite3 *database = sql_connect(query->database, SQLITE_OPEN_READONLY, &query->error);
    query->answered =
        database && table_read_log(database, &query->query, &query->rows, &query->error);
    sqlite3_close(database);
}

static void finish_query(Job *job) {
    QueryJob *query = (QueryJob *)job;
    query->done(query->request, query->rows.data, query->rows.size / query->query.table->row_size,
                query->answered ? NULL : query->error.message);
    buffer_free(&query->rows);
    free((void *)query->query.text);
    free(query);
}

void store_read_log(Store *store, const LogQuery *query, LogRead *done, void *request) {
    QueryJob *job = memory_alloc(1, sizeof *job);
    *job = (QueryJob){.job = {.work = run_query, .finish = finish_query},
                      .database = store->folder->database,
                      .query = *query,
                      .done = done,
                      .request = request};
    job->query.text = query->text_column ? memory_copy_text(query->text) : NULL;
    jobs_add(&store->queries, &job->job);
}

void store_add_figures(const Store *store, ProcessFigures *figures) {
    figures->commits = store->commits;
    figures->commit_us = store->commit_us;
    figures->backup_failures = store->backups.failures;
    figures->last_backup_unix_s = store->backups.last_unix_s;
}
