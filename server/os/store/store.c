#include "server/os/store/store.h"

#include "base/memory.h"
#include "platform/clock.h"
#include "server/os/store/backups.h"
#include "server/os/store/postgres/database.h"
#include "server/os/store/sqlite/database.h"
#include "server/os/store/writer.h"

#include <assert.h>
#include <stdlib.h>

enum {
    PRUNE_INTERVAL_S = 600
};

struct Store {
    DataFolder *folder;
    const Settings *settings;
    Log log;
    Database *database; // the writer's, once that has started
    uint64_t opened_us;
    bool has_failed;
    Error failure;

    uv_async_t wake;
    Writer *writer;
    Backups backups;
    Jobs queries;
    Jobs slow_queries;
    uint64_t prune_us;
    uint64_t commits;
    uint64_t commit_us;
};

typedef struct {
    Job job;
    const Database *database;
    Query *query;
    QueryDone *done;
    void *request;

    bool answered;
    Error error;
} QueryJob;

typedef struct {
    Job job;
    const Database *database;
    LogQuery query; // its text is our copy
    LogRead *done;
    void *request;

    bool answered;
    LogPage page;
    Error error;
} LogJob;

typedef struct {
    Job job;
    const Database *database;
    FeedQuery query;
    FeedRead *done;
    void *request;

    bool answered;
    FeedPage page;
    Error error;
} FeedJob;

typedef struct {
    Job job;
    const Database *database;
    SharedIds kind;
    uint32_t count;
    IdsTaken *done;
    void *request;

    bool answered;
    int64_t first;
    Error error;
} IdsJob;

static void on_closed(uv_handle_t *wake) {
    free(wake->data);
}

static void wake_loop(void *wake) {
    uv_async_send(wake);
}

static Database *open_database(Store *store, Error *error) {
    const Settings *settings = store->settings;
    if (settings->database[0] == '\0') {
        return sqlite_open(store->folder, embedded_migrations, &store->log, error);
    }
    return postgres_open(&(PostgresDef){settings->database, settings->world_name, store->folder,
                                        embedded_migrations, wake_loop, &store->wake},
                         &store->log, error);
}

Store *store_open(uv_loop_t *loop, DataFolder *folder, const Settings *settings, Log log,
                  Error *error) {
    Store *store = memory_alloc(1, sizeof *store);
    *store = (Store){.folder = folder,
                     .settings = settings,
                     .log = log,
                     .queries.loop = loop,
                     .slow_queries.loop = loop};
    uv_async_init(loop, &store->wake, NULL);
    store->wake.data = store;
    store->database = open_database(store, error);
    if (!store->database) {
        uv_close((uv_handle_t *)&store->wake, on_closed);
        return NULL;
    }
    store->opened_us = clock_monotonic_us();
    backups_init(&store->backups, loop, folder, store->database, settings, log);
    return store;
}

void store_close(Store *store) {
    assert(store_is_idle(store));
    if (store->writer) {
        writer_stop(store->writer);
    }
    database_close(store->database);
    uv_close((uv_handle_t *)&store->wake, on_closed);
}

NoiseKeyPair store_identity(const Store *store) {
    return *database_identity(store->database);
}

static void read_rows(void *source, const Table *table, RowVisitor *visit, void *context) {
    Store *store = source;
    if (!database_read_table(store->database, table, visit, context, &store->log,
                             &store->failure)) {
        store->has_failed = true;
    }
}

static void query_at_start(void *source, Query *query) {
    Store *store = source;
    Error why;
    if (!database_query(store->database, query, &why)) {
        store->has_failed = true;
        error_set(&store->failure, "cannot read the database: %s; restore a backup", why.message);
    }
}

RowSource store_rows(Store *store) {
    return (RowSource){read_rows, store, query_at_start};
}

bool store_start(Store *store, Error *error) {
    if (store->has_failed) {
        return error_set(error, "%s", store->failure.message);
    }
    database_start(store->database);
    store->writer = writer_start(store->database, store->folder, &store->wake);
    return true;
}

static DatabaseTime time_at(const Store *store, uint64_t now_us) {
    int64_t running_s = (int64_t)((now_us - store->opened_us) / US_PER_S);
    return (DatabaseTime){database_uptime_at_open_s(store->database) + running_s, clock_unix_s()};
}

static void pass_on_report(Store *store, Host *host) {
    WriterReport report = writer_take_report(store->writer);
    if (report.relocked) {
        log_event(&store->log, LOG_LEVEL_WARNING, (LogFields){.event = "storage"},
                  "%s was removed while in use, and has been made again; it is never stale",
                  store->folder->lock_path);
    }
    if (report.committed != 0) {
        store->commits++;
        store->commit_us += report.commit_us;
        host_committed(host, report.committed);
    }
    if (report.status == DATABASE_RETRY) {
        host_commit_failed(host, report.failure.message);
    } else if (report.status == DATABASE_FATAL) {
        store->has_failed = true;
        store->failure = report.failure;
        log_event(&store->log, LOG_LEVEL_ERROR, (LogFields){.event = "storage"},
                  "cannot save, and no retry can help, so the server stops: %s",
                  report.failure.message);
    }
}

void store_update(Store *store, Host *host, uint64_t now_us) {
    pass_on_report(store, host);
    for (WorldMessage message; database_take_message(store->database, &message);) {
        host_world_message(host, &message);
    }
    jobs_update(&store->queries);
    jobs_update(&store->slow_queries);
    jobs_update(&store->backups.jobs);
    if (store->has_failed) {
        return;
    }
    DatabaseTime now = time_at(store, now_us);
    if (now_us >= store->prune_us) {
        store->prune_us = now_us + PRUNE_INTERVAL_S * US_PER_S;
        const Settings *settings = store->settings;
        writer_prune(store->writer, (Retention){settings->history_days, settings->audit_days}, now);
    }
    backups_keep_schedule(&store->backups, now.uptime_s);
}

void store_commit(Store *store, Host *host) {
    Batch batch;
    if (host_take_batch(host, &batch)) {
        writer_submit(store->writer, batch, time_at(store, clock_monotonic_us()));
    }
}

const char *store_failure(const Store *store) {
    return store->has_failed ? store->failure.message : NULL;
}

bool store_is_idle(const Store *store) {
    return jobs_are_idle(&store->queries) && jobs_are_idle(&store->slow_queries) &&
           jobs_are_idle(&store->backups.jobs);
}

void store_backup(Store *store, const char *path, BackupDone *done, void *request) {
    backups_request(&store->backups, path, done, request);
}

static void run_query(Job *job) {
    QueryJob *own = (QueryJob *)job;
    own->answered = database_query(own->database, own->query, &own->error);
}

static void finish_query(Job *job) {
    QueryJob *own = (QueryJob *)job;
    own->done(own->request, own->answered ? NULL : own->error.message);
    free(own);
}

void store_query(Store *store, Query *query, QueryDone *done, void *request) {
    QueryJob *job = memory_alloc(1, sizeof *job);
    *job = (QueryJob){.job = {.work = run_query, .finish = finish_query},
                      .database = store->database,
                      .query = query,
                      .done = done,
                      .request = request};
    jobs_add(query->is_slow ? &store->slow_queries : &store->queries, &job->job);
}

static void run_log_job(Job *job) {
    LogJob *query = (LogJob *)job;
    query->answered =
        database_read_log(query->database, &query->query, &query->page, &query->error);
}

static void finish_log_job(Job *job) {
    LogJob *query = (LogJob *)job;
    query->done(query->request, &query->page, query->answered ? NULL : query->error.message);
    buffer_free(&query->page.rows);
    free((void *)query->query.text);
    free(query);
}

void store_read_log(Store *store, const LogQuery *query, LogRead *done, void *request) {
    LogJob *job = memory_alloc(1, sizeof *job);
    *job = (LogJob){.job = {.work = run_log_job, .finish = finish_log_job},
                    .database = store->database,
                    .query = *query,
                    .done = done,
                    .request = request};
    job->query.text = query->text_column ? memory_copy_text(query->text) : NULL;
    jobs_add(&store->queries, &job->job);
}

static void run_feed_job(Job *job) {
    FeedJob *feed = (FeedJob *)job;
    feed->answered = database_read_feed(feed->database, feed->query, &feed->page, &feed->error);
}

static void finish_feed_job(Job *job) {
    FeedJob *feed = (FeedJob *)job;
    feed->done(feed->request, &feed->page, feed->answered ? NULL : feed->error.message);
    feed_page_free(&feed->page);
    free(feed);
}

void store_read_feed(Store *store, FeedQuery query, FeedRead *done, void *request) {
    FeedJob *job = memory_alloc(1, sizeof *job);
    *job = (FeedJob){.job = {.work = run_feed_job, .finish = finish_feed_job},
                     .database = store->database,
                     .query = query,
                     .done = done,
                     .request = request};
    jobs_add(&store->queries, &job->job);
}

static void run_ids_job(Job *job) {
    IdsJob *ids = (IdsJob *)job;
    ids->answered =
        database_take_ids(ids->database, ids->kind, ids->count, &ids->first, &ids->error);
}

static void finish_ids_job(Job *job) {
    IdsJob *ids = (IdsJob *)job;
    ids->done(ids->request, ids->first, ids->answered ? NULL : ids->error.message);
    free(ids);
}

void store_take_ids(Store *store, SharedIds kind, uint32_t count, IdsTaken *done, void *request) {
    IdsJob *job = memory_alloc(1, sizeof *job);
    *job = (IdsJob){.job = {.work = run_ids_job, .finish = finish_ids_job},
                    .database = store->database,
                    .kind = kind,
                    .count = count,
                    .done = done,
                    .request = request};
    jobs_add(&store->queries, &job->job);
}

void store_add_figures(const Store *store, ProcessFigures *figures) {
    figures->commits = store->commits;
    figures->commit_us = store->commit_us;
    figures->backup_failures = store->backups.failures;
    figures->last_backup_unix_s = store->backups.last_unix_s;
}
