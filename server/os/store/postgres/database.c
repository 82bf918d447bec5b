#include "server/os/store/postgres/database.h"

#include "platform/clock.h"
#include "server/os/store/engine.h"
#include "server/os/store/postgres/committer.h"
#include "server/os/store/postgres/lease.h"
#include "server/os/store/postgres/rows.h"
#include "server/os/store/postgres/schema.h"

#include <assert.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

enum {
    SLOW_PATIENCE_S = 120,
    READER_REST_MS = 500,
    // The connection of a process that was just killed takes a moment to end.
    NAME_TRIES = 10,
    NAME_RETRY_MS = 100
};

// Quick reads share one connection. A slow one makes its own, so that no login waits behind it and
// no idle connection is kept for it.
typedef struct {
    uv_mutex_t mutex;
    Session session;
    uint64_t borrowed_us;
    uint64_t rests_until_us;
} Reader;

typedef struct {
    Database base;
    Session blank; // to copy
    Committer committer;
    Reader *reader;
    Lease *lease;
} Postgres;

// --- Reading. ---

// Returns it open, or NULL. Call return_reader either way.
static Session *borrow_reader(const Database *database, Error *error) {
    Reader *reader = ((const Postgres *)database)->reader;
    uv_mutex_lock(&reader->mutex);
    reader->borrowed_us = clock_monotonic_us();
    if (reader->borrowed_us < reader->rests_until_us) {
        error_set(error, "PostgreSQL is not answering");
        return NULL;
    }
    return session_open(&reader->session, error) ? &reader->session : NULL;
}

// After a failure that took long, the reads that have queued behind it fail at once. Or else each
// would wait as long, and a stop for all of them.
static bool return_reader(const Database *database, bool succeeded) {
    Reader *reader = ((const Postgres *)database)->reader;
    uint64_t now_us = clock_monotonic_us();
    if (!succeeded && now_us - reader->borrowed_us >= SESSION_PATIENCE_S * US_PER_S / 2) {
        reader->rests_until_us = now_us + READER_REST_MS * US_PER_MS;
    }
    uv_mutex_unlock(&reader->mutex);
    return succeeded;
}

static bool read_table(Database *database, const Table *table, RowVisitor *visit, void *context,
                       const Log *log, Error *error) {
    Session *session = &((Postgres *)database)->committer.session;
    session->patience_s = SLOW_PATIENCE_S;
    bool done =
        session_open(session, error) && rows_read_table(session, table, visit, context, log, error);
    session->patience_s = SESSION_PATIENCE_S;
    return done || error_set(error, "cannot read the table %s: %s", table->name, error->message);
}

static bool run_query(const Database *database, Query *query, Error *error) {
    if (query->is_slow) {
        Session own = ((const Postgres *)database)->blank;
        bool done = session_open(&own, error);
        own.patience_s = SLOW_PATIENCE_S;
        done = done && rows_query(&own, query, error);
        session_close(&own);
        return done;
    }
    Session *session = borrow_reader(database, error);
    return return_reader(database, session && rows_query(session, query, error));
}

static bool read_log(const Database *database, const LogQuery *query, LogPage *page, Error *error) {
    Session *session = borrow_reader(database, error);
    return return_reader(database, session && rows_read_log(session, query, page, error));
}

static bool read_feed(const Database *database, FeedQuery query, FeedPage *page, Error *error) {
    Session *session = borrow_reader(database, error);
    return return_reader(database, session && rows_read_feed(session, query, page, error));
}

static bool take_ids(const Database *database, SharedIds kind, uint32_t count, int64_t *first,
                     Error *error) {
    static const char *const FUNCTIONS[] = {
        [SHARED_IDS_PLAYERS] = "take_player_ids", [SHARED_IDS_REPORTS] = "take_report_ids"};
    Session *session = borrow_reader(database, error);
    return return_reader(database,
                         session && session_integers(session, first, 1, error, "SELECT %s(%u)",
                                                     FUNCTIONS[kind], count));
}

static bool take_message(const Database *database, WorldMessage *message) {
    return lease_take_message(((const Postgres *)database)->lease, message);
}

// --- Writing. ---

static DatabaseStatus check(Database *database, Error *error) {
    return lease_is_lost(((Postgres *)database)->lease, error) ? DATABASE_FATAL : DATABASE_OK;
}

static DatabaseStatus commit(Database *database, const Batch *batch, DatabaseTime now,
                             Error *error) {
    return committer_commit(&((Postgres *)database)->committer, batch, now, error);
}

// The logs age by the database's own running time, so no world's clock matters.
static bool prune(Database *database, Retention retention, DatabaseTime now) {
    (void)now;
    Session *session = &((Postgres *)database)->committer.session;
    int64_t deleted = 0;
    return session_open(session, NULL) &&
           session_integers(session, &deleted, 1, NULL, "SELECT prune('%s', %u, %u, %d)",
                            session->world, retention.history_days, retention.audit_days,
                            DATABASE_PRUNE_ROWS) &&
           deleted > 0;
}

// --- Opening and closing. ---

static void close_database(Database *database) {
    Postgres *postgres = (Postgres *)database;
    committer_free(&postgres->committer);
    lease_stop(postgres->lease);
    session_close(&postgres->reader->session);
    uv_mutex_destroy(&postgres->reader->mutex);
    free(postgres->reader);
    sodium_memzero(postgres, sizeof *postgres);
    free(postgres);
}

static const Engine ENGINE = {.close = close_database,
                              .read_table = read_table,
                              .query = run_query,
                              .read_log = read_log,
                              .read_feed = read_feed,
                              .check = check,
                              .commit = commit,
                              .prune = prune,
                              .take_ids = take_ids,
                              .take_message = take_message};

static bool check_name_is_free(Session *session, Error *error) {
    for (int tries = 0; tries < NAME_TRIES; tries++) {
        int64_t running = 0;
        if (!session_integers(session, &running, 1, error,
                              "SELECT pg_stat_clear_snapshot(); SELECT is_running('%s')::int",
                              session->world)) {
            return false;
        }
        if (!running) {
            return true;
        }
        uv_sleep(NAME_RETRY_MS);
    }
    return error_set(error,
                     "a world called %s is running already; give each process a "
                     "GameServer:sWorld of its own",
                     session->world);
}

// A mistyped name or database must not pass for a world that has lost everything.
static bool check_is_expected(Session *session, const DataFolder *folder, const Log *log,
                              Error *error) {
    int64_t facts[2];
    if (!session_integers(session, facts, 2, error,
                          "SELECT count(*), current_setting('fsync')::bool::int "
                          "FROM world_states WHERE world = '%s'",
                          session->world)) {
        return false;
    }
    if (!facts[1]) {
        log_event(log, LOG_LEVEL_WARNING, (LogFields){.event = "storage"},
                  "PostgreSQL runs with fsync off, so a power cut may lose or damage anything");
    }
    if (facts[0]) {
        return true;
    }
    char trace[PATH_MAX];
    if (access(folder->database, F_OK) == 0) {
        return error_set(error,
                         "it has no world called %s, and %s holds one; move that there with "
                         "--import, or give a new world an empty folder",
                         session->world, folder->database);
    }
    if (data_folder_find_world(folder, trace)) {
        return error_set(error,
                         "it has no world called %s, though %s shows that a world was here; check "
                         "both names, or give a new world an empty folder",
                         session->world, trace);
    }
    log_event(log, LOG_LEVEL_INFO, (LogFields){.event = "start"},
              "starting a new world called %s in PostgreSQL", session->world);
    return true;
}

typedef struct {
    int64_t fence;
    int64_t uptime_s;
    uint8_t secret_key[NOISE_KEY_SIZE];
} StartRow;

static const Column START_COLUMNS[] = {COLUMN(StartRow, fence, COLUMN_INTEGER),
                                       COLUMN(StartRow, uptime_s, COLUMN_INTEGER),
                                       COLUMN(StartRow, secret_key, COLUMN_BLOB)};
static const Table START = {"start_world", sizeof(StartRow), START_COLUMNS, COUNT_OF(START_COLUMNS),
                            0};

// The key in `row` is kept only if the world has none. It is bound, since the server may log a
// statement's text.
static bool start_world(Session *session, StartRow *row, Error *error) {
    const char *const values[] = {session->world, (const char *)row->secret_key};
    PGresult *stored = PQexecParams(
        session->connection,
        "INSERT INTO server_key (world, id, secret_key) VALUES ($1, 1, $2) ON CONFLICT DO NOTHING",
        2, NULL, values, (int[]){0, NOISE_KEY_SIZE}, (int[]){0, 1}, 0);
    bool done = PQresultStatus(stored) == PGRES_COMMAND_OK || session_fail(session, stored, error);
    PQclear(stored);
    Answers answers = {0};
    done = done &&
           session_run(session, &answers, error, "SELECT * FROM start_world('%s'); COMMIT",
                       session->world) &&
           rows_decode(answers.items[0], 0, &START, row, error);
    answers_free(&answers);
    return done;
}

Database *postgres_open(const PostgresDef *def, const Log *log, Error *error) {
    assert(worlds_is_name(def->world));
    const Session blank = {def->connection_string, def->world, .patience_s = SESSION_PATIENCE_S};
    Session session = blank;
    StartRow start;
    randombytes_buf(start.secret_key, sizeof start.secret_key);
    bool is_open = session_open(&session, error);
    session.patience_s = SESSION_PATIENCE_MAX_S;
    if (!is_open || !schema_begin(&session, def->migrations, log, error) ||
        !check_name_is_free(&session, error) ||
        !check_is_expected(&session, def->folder, log, error) ||
        !start_world(&session, &start, error)) {
        session_close(&session);
        error_set(error, "cannot use Storage:sDatabase: %s", error->message);
        return NULL;
    }
    data_folder_note_world(def->folder);
    Postgres *postgres = memory_alloc(1, sizeof *postgres);
    *postgres = (Postgres){.base = {&ENGINE, noise_key_pair(start.secret_key), start.uptime_s},
                           .blank = blank,
                           .committer = {.session = blank, .fence = start.fence},
                           .reader = memory_alloc(1, sizeof(Reader)),
                           .lease = lease_start(session, start.fence, def->wake, def->context)};
    sodium_memzero(&start, sizeof start);
    postgres->reader->session = blank;
    memory_require(uv_mutex_init(&postgres->reader->mutex) == 0);
    return &postgres->base;
}
