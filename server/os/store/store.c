#include "server/os/store/store.h"

#include "base/memory.h"
#include "platform/clock.h"
#include "server/os/store/backups.h"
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

Store *store_open(uv_loop_t *loop, DataFolder *folder, const Settings *settings, Log log,
                  Error *error) {
    Database *database = database_open(folder, embedded_migrations, &log, error);
    if (!database) {
        return NULL;
    }
    Store *store = memory_alloc(1, sizeof *store);
    *store = (Store){.folder = folder,
                     .settings = settings,
                     .log = log,
                     .database = database,
                     .opened_us = clock_monotonic_us(),
                     .queries.loop = loop,
                     .slow_queries.loop = loop};
    backups_init(&store->backups, loop, folder, database, settings, log);
    uv_async_init(loop, &store->wake, NULL);
    store->wake.data = store;
    return store;
}

static void on_closed(uv_handle_t *wake) {
    free(wake->data);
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
        error_set(&store->failure, "cannot read the database: %s", why.message);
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

void store_add_figures(const Store *store, ProcessFigures *figures) {
    figures->commits = store->commits;
    figures->commit_us = store->commit_us;
    figures->backup_failures = store->backups.failures;
    figures->last_backup_unix_s = store->backups.last_unix_s;
}
