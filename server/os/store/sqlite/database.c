// The SQLite engine: opening a world, committing to it, and noticing when its files are tampered
// with.
#include "server/os/store/sqlite/database.h"

#include "base/text.h"
#include "platform/file.h"
#include "server/os/store/engine.h"
#include "server/os/store/sql_text.h"
#include "server/os/store/sqlite/feed_ids.h"
#include "server/os/store/sqlite/files.h"
#include "server/os/store/sqlite/tables.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHECKPOINT_PAGES = 1000,
    WAL_SIZE_KEPT = 8 * 1024 * 1024
};

enum {
    WATCHED_MAIN,
    WATCHED_WAL,
    WATCHED_SHM,
    WATCHED_COUNT
};

typedef struct {
    const char *path;
    int handle;       // O_PATH, which unlike any other descriptor can be closed and drop no lock
    struct stat seen; // after our last write
} WatchedFile;

typedef struct {
    Database base;
    const DataFolder *folder;
    sqlite3 *connection;
    StatementCache statements;

    // As in the table store_state.
    int64_t run;
    int64_t writes;
    CommitNumber batch;
    int64_t uptime_s;

    int64_t attempts;            // at a write, including those that failed
    CommitNumber tried;          // the last batch that may have landed
    int64_t checkpointed_writes; // how many the main file holds by itself; 0 until it holds any
    int64_t noted_epoch_s;       // 0 when the next batch has to note it
    int wal_pages;
    int checkpoint_at_pages;
    bool is_started;
    bool is_overwritten;
    WatchedFile files[WATCHED_COUNT];
} Sqlite;

// --- Opening. ---

static bool configure(sqlite3 *connection, Error *error) {
    return sql_run(connection, error,
                   "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                   "PRAGMA secure_delete = ON");
}

// All or none: after a failure the connection is closed, which rolls back.
static bool migrate(sqlite3 *connection, FileSet migrations, size_t version, Error *error) {
    bool done = sql_run(connection, error, "BEGIN IMMEDIATE");
    for (size_t i = version; done && i < migrations.count; i++) {
        const FileImage *file = &migrations.files[i];
        Buffer sql = {0};
        sql_text_migration(&sql, file, "SQLite");
        done = sql_run(connection, error, "%s", buffer_text(&sql)) ||
               error_set(error, "migration %s failed: %s", file->path, error->message);
        buffer_free(&sql);
    }
    return done && tables_hash_password(connection, &(bool){false}, error) &&
           (version == 0 || tables_rewrite(connection, error)) &&
           sql_run(connection, error,
                   "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                   FILES_APPLICATION_ID, (int)migrations.count);
}

// It gets its name only when it is complete, so an empty gatherd.db is never of our making.
static bool create_world(const DataFolder *folder, FileSet migrations, const Log *log,
                         Error *error) {
    char trace[PATH_MAX];
    if (data_folder_find_world(folder, trace)) {
        return error_set(error,
                         "it is missing, though %s shows that a world was here; if that one is in "
                         "PostgreSQL, set Storage:sDatabase",
                         trace);
    }
    log_event(log, LOG_LEVEL_INFO, (LogFields){.event = "start"}, "starting a new world in %s",
              folder->path);
    char partial[PATH_MAX];
    text_format(partial, sizeof partial, "%s/new.db.000000" DATA_FOLDER_PARTIAL, folder->path);
    // It holds the server's key, and SQLite would make it readable to all.
    sqlite3 *connection =
        file_write(partial, "", 0, 0600, error) ? sql_connect(partial, SQL_WRITE, error) : NULL;
    bool done = connection && sql_run(connection, error, "PRAGMA journal_mode = MEMORY") &&
                migrate(connection, migrations, 0, error) && configure(connection, error);
    sqlite3_close(connection);
    done =
        done && (rename(partial, folder->database) == 0 || error_set(error, "%s", strerror(errno)));
    file_sync_folder_of(folder->database);
    return done;
}

static bool upgrade(Sqlite *database, FileSet migrations, size_t version, const Log *log,
                    Error *error) {
    char prefix[48];
    char path[PATH_MAX];
    text_format(prefix, sizeof prefix, "before-version-%zu", migrations.count);
    if (!data_folder_name_backup(database->folder, prefix, path, error) ||
        !files_copy(database->connection, path, 0, error)) {
        return error_set(error, "it needs a backup before it is migrated: %s", error->message);
    }
    log_event(log, LOG_LEVEL_INFO, (LogFields){.event = "migration"},
              "migrating the database from version %zu to %zu; the old one is kept as %s", version,
              migrations.count, path);
    return migrate(database->connection, migrations, version, error);
}

// An unreadable key is never replaced: the insert fails on its row.
static bool create_key(sqlite3 *connection, WorldInfo *info, Error *error) {
    randombytes_buf(info->secret_key, NOISE_KEY_SIZE);
    sqlite3_stmt *insert = sql_prepare(connection, error, "INSERT INTO server_key VALUES (1, ?)");
    bool done = insert &&
                sqlite3_bind_blob(insert, 1, info->secret_key, NOISE_KEY_SIZE, SQLITE_STATIC) ==
                    SQLITE_OK &&
                sql_step(insert, error);
    sqlite3_finalize(insert);
    return done || error_set(error, "cannot load the server's key: %s", error->message);
}

static bool watch_files(Sqlite *database, Error *error) {
    // A read makes the -wal and the -shm, where they are missing.
    if (!sql_run(database->connection, error, "SELECT 1 FROM store_state")) {
        return false;
    }
    for (size_t i = 0; i < WATCHED_COUNT; i++) {
        WatchedFile *file = &database->files[i];
        file->handle = open(file->path, O_PATH | O_CLOEXEC);
        if (file->handle < 0 || fstat(file->handle, &file->seen) != 0) {
            return error_set(error, "%s: %s", file->path, strerror(errno));
        }
    }
    return true;
}

static bool open_world(Sqlite *database, FileSet migrations, WorldInfo *info, const Log *log,
                       Error *error) {
    const DataFolder *folder = database->folder;
    bool exists = access(folder->database, F_OK) == 0;
    // Before the first read, which would leave a WAL that is read-only too.
    if (exists && access(folder->database, W_OK) != 0) {
        return error_set(error, "it is read-only; make it writable for this user");
    }
    if (exists || create_world(folder, migrations, log, error)) {
        database->connection = files_open_world(folder->database, SQL_WRITE, info, error);
    }
    sqlite3 *connection = database->connection;
    if (!connection || !files_check_version(info, migrations, error)) {
        return error_set(error,
                         "%s; restore a backup with --restore, or give a new world an empty folder",
                         error->message);
    }
    // A backup that was copied into place by hand has not had what --restore does for it.
    bool is_restored = info->is_copy && info->version >= FILES_VERSION_WITH_STATE;
    return (!is_restored || (files_skip_player_ids(connection, info, error) &&
                             sql_run(connection, error, "UPDATE store_state SET needs_wal = 0"))) &&
           configure(connection, error) &&
           (info->version == migrations.count ||
            upgrade(database, migrations, info->version, log, error)) &&
           tables_index_names(connection, error) &&
           (info->has_key || create_key(connection, info, error)) && watch_files(database, error);
}

// --- Reading. ---

static bool read_table(Database *base, const Table *table, RowVisitor *visit, void *context,
                       const Log *log, Error *error) {
    Sqlite *database = (Sqlite *)base;
    assert(!database->is_started);
    return tables_read(database->connection, table, visit, context, log, error) ||
           error_set(error, "cannot read the table %s of %s: %s; restore a backup with --restore",
                     table->name, database->folder->database, error->message);
}

// SQLite would pair a file that is not ours with our WAL, and a -shm that was cut short is a
// SIGBUS. The next commit says more.
static sqlite3 *connect_reader(const Sqlite *database, Error *error) {
    for (size_t i = 0; i < WATCHED_COUNT; i++) {
        const WatchedFile *file = &database->files[i];
        struct stat ours;
        struct stat found;
        if (fstat(file->handle, &ours) != 0 || stat(file->path, &found) != 0 ||
            found.st_dev != ours.st_dev || found.st_ino != ours.st_ino ||
            (found.st_size == 0 && i != WATCHED_WAL)) {
            error_set(error, "%s has been moved, deleted, replaced or emptied", file->path);
            return NULL;
        }
    }
    return sql_connect(database->folder->database, SQL_READ, error);
}

static bool run_query(const Database *base, Query *query, Error *error) {
    const Sqlite *database = (const Sqlite *)base;
    sqlite3 *reader = connect_reader(database, error);
    bool done = reader && sql_run(reader, error, "BEGIN");
    for (size_t i = 0; done && i < query->selects.count; i++) {
        done = tables_select(reader, &query->selects.items[i], error);
    }
    sqlite3_close(reader);
    return done;
}

static bool read_log(const Database *base, const LogQuery *query, LogPage *page, Error *error) {
    const Sqlite *database = (const Sqlite *)base;
    sqlite3 *reader = connect_reader(database, error);
    bool done = reader && tables_read_log(reader, query, page, error);
    sqlite3_close(reader);
    return done;
}

static bool read_feed(const Database *base, FeedQuery query, FeedPage *page, Error *error) {
    const Sqlite *database = (const Sqlite *)base;
    sqlite3 *reader = connect_reader(database, error);
    bool done = reader && feed_ids_read(reader, query, page, error);
    sqlite3_close(reader);
    return done;
}

// --- Transactions and checkpoints. ---

static void remember_files(Sqlite *database) {
    for (size_t i = 0; i < WATCHED_COUNT; i++) {
        fstat(database->files[i].handle, &database->files[i].seen);
    }
}

static bool begin(Sqlite *database, Error *error) {
    assert(database->is_started);
    return sql_run(database->connection, error, "BEGIN IMMEDIATE");
}

// Commits if `succeeded`, and otherwise rolls back. Every transaction changes store_state, so even
// the retry of a batch that had landed is a write, and is synced.
static DatabaseStatus end(Sqlite *database, bool succeeded, bool needs_wal, Error *error) {
    sqlite3 *connection = database->connection;
    if (succeeded &&
        sql_run(connection, error,
                "UPDATE store_state SET run = %lld, writes = %lld, batch = %lld, "
                "uptime_s = %lld, needs_wal = %d; COMMIT",
                (long long)database->run, (long long)++database->attempts,
                (long long)database->batch, (long long)database->uptime_s, needs_wal)) {
        database->writes = database->attempts;
        remember_files(database);
        return DATABASE_OK;
    }
    int code = sqlite3_errcode(connection);
    sql_run(connection, NULL, "ROLLBACK"); // fails where SQLite has already done it
    bool is_permanent = code == SQLITE_CONSTRAINT || code == SQLITE_ERROR ||
                        code == SQLITE_MISMATCH || code == SQLITE_TOOBIG ||
                        code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
    return is_permanent ? DATABASE_FATAL : DATABASE_RETRY;
}

static bool write_state(Sqlite *database, bool needs_wal, Error *error) {
    return end(database, begin(database, error), needs_wal, error) == DATABASE_OK;
}

// Folds the WAL into the main file. That gets needs_wal = 1, and the WAL then sets it back to 0. So
// it reads 1 just when the file is parted from its WAL, whoever folds them together in the end.
//
// With `scrub`, it fails unless no older page is left in either file.
static bool checkpoint(Sqlite *database, bool scrub, Error *error) {
    sqlite3 *connection = database->connection;
    if (!write_state(database, true, error)) {
        return false;
    }
    // Not TRUNCATE: a crash would then leave an empty WAL, which is what a lost one looks like.
    int mode = scrub ? SQLITE_CHECKPOINT_RESTART : SQLITE_CHECKPOINT_PASSIVE;
    int pages = 0;
    int folded = 0;
    int status = sqlite3_wal_checkpoint_v2(connection, "main", mode, &pages, &folded);
    if (status == SQLITE_BUSY) {
        error_set(error, "erased data cannot leave the database while a backup or another program "
                         "is reading it");
    } else if (status != SQLITE_OK) {
        sql_fail(connection, error);
    } else if (folded == pages) {
        database->checkpointed_writes = database->writes;
    }
    // The next write starts the WAL again, and cuts it to this size or to its own.
    bool done =
        sql_run(connection, error, "PRAGMA journal_size_limit = %d", scrub ? 0 : WAL_SIZE_KEPT) &&
        write_state(database, false, error);
    database->checkpoint_at_pages = database->wal_pages + CHECKPOINT_PAGES;
    return done && status == SQLITE_OK;
}

static int on_wal_grown(void *context, sqlite3 *connection, const char *schema, int pages) {
    (void)connection;
    (void)schema;
    Sqlite *database = context;
    if (pages < database->wal_pages) {
        database->checkpoint_at_pages = CHECKPOINT_PAGES;
    }
    database->wal_pages = pages;
    return SQLITE_OK;
}

static void start(Database *base) {
    Sqlite *database = (Sqlite *)base;
    database->is_started = true;
    sqlite3_wal_hook(database->connection, on_wal_grown, database); // in place of SQLite's own
    // It also ends the scrubbing of a migration, or one that a crash cut short. Whatever makes it
    // fail will be reported by the first commit.
    checkpoint(database, true, NULL);
    sqlite3_db_release_memory(database->connection); // the pages of the tables that were loaded
}

static void close_database(Database *base) {
    Sqlite *database = (Sqlite *)base;
    // Closing folds the WAL in and removes it, which must leave a file that says that it is whole.
    if (database->is_started) {
        bool whole = !database->is_overwritten && write_state(database, false, NULL);
        sqlite3_db_config(database->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !whole, NULL);
    }
    tables_free_cache(&database->statements);
    sqlite3_close(database->connection);
    for (size_t i = 0; i < WATCHED_COUNT; i++) {
        if (database->files[i].handle >= 0) {
            close(database->files[i].handle);
        }
    }
    sodium_memzero(database, sizeof *database);
    free(database);
}

// --- Watching the files. SQLite would go on committing to ones that no restart could find. ---

static bool is_in_place(const WatchedFile *file, struct stat *now) {
    return stat(file->path, now) == 0 && now->st_dev == file->seen.st_dev &&
           now->st_ino == file->seen.st_ino;
}

// All that was committed can still be read through our descriptors, until they are closed.
static DatabaseStatus rescue(Sqlite *database, const WatchedFile *lost, Error *error) {
    char path[PATH_MAX];
    struct stat status;
    bool rescued = data_folder_name_backup(database->folder, "rescued", path, error) &&
                   files_copy(database->connection, path, 0, error);
    // The next start would play our WAL into whatever has taken the database's place.
    if (rescued && lost == &database->files[WATCHED_MAIN] &&
        is_in_place(&database->files[WATCHED_WAL], &status)) {
        unlink(database->folder->wal);
    }
    error_set(error, "%s has been deleted or replaced; %s %s", lost->path,
              rescued ? "all that was saved is in" : "the world could not be copied:",
              rescued ? path : error->message);
    return DATABASE_FATAL;
}

static bool holds_writes(const Sqlite *database, sqlite3 *connection, int64_t writes) {
    int64_t state[2];
    return sql_integers(connection, "SELECT run, writes FROM store_state", state, 2, NULL) &&
           state[0] == database->run && state[1] >= writes;
}

// Somebody else has written to this file. Through SQLite that is harmless, but `cp` and `>` leave
// it without what we wrote.
static bool is_intact(const Sqlite *database, size_t which, const struct stat *now) {
    if (which == WATCHED_SHM) {
        return now->st_size >= database->files[which].seen.st_size; // or reading it is a SIGBUS
    }
    if (which == WATCHED_WAL) {
        sqlite3_db_release_memory(database->connection); // so that it reads the file
        return database->writes == 0 ||
               holds_writes(database, database->connection, database->writes);
    }
    sqlite3 *alone = sql_connect(database->folder->database, SQL_READ_ALONE, NULL);
    bool intact = alone && files_is_in_wal_mode(alone) && // a backup holds our writes too
                  (database->checkpointed_writes == 0 ||
                   holds_writes(database, alone, database->checkpointed_writes));
    sqlite3_close(alone);
    return intact;
}

static DatabaseStatus check(Database *base, Error *error) {
    Sqlite *database = (Sqlite *)base;
    struct stat now[WATCHED_COUNT];
    for (size_t i = 0; i < WATCHED_COUNT; i++) {
        const WatchedFile *file = &database->files[i];
        if (is_in_place(file, &now[i])) {
            continue;
        }
        if (access(file->path, F_OK) != 0 && fstat(file->handle, &now[i]) == 0 &&
            now[i].st_nlink > 0) {
            error_set(error, "%s has been moved or deleted; put it back", file->path);
            return DATABASE_RETRY;
        }
        return rescue(database, file, error);
    }
    // The -shm comes first, since looking at the others reads it.
    for (size_t i = WATCHED_COUNT; i-- > 0;) {
        const struct stat *seen = &database->files[i].seen;
        bool is_touched = now[i].st_size != seen->st_size ||
                          now[i].st_mtim.tv_sec != seen->st_mtim.tv_sec ||
                          now[i].st_mtim.tv_nsec != seen->st_mtim.tv_nsec;
        database->is_overwritten = is_touched && !is_intact(database, i, &now[i]);
        if (database->is_overwritten) {
            // Not fatal, since another program's checkpoint looks the same for a moment.
            error_set(error, "%s has been overwritten; stop the server, and restore a backup",
                      database->files[i].path);
            return DATABASE_RETRY;
        }
        database->files[i].seen = now[i];
    }
    return DATABASE_OK;
}

// --- Writing. ---

static bool apply_unless_landed(Sqlite *database, const Batch *batch, DatabaseTime now,
                                Error *error) {
    sqlite3 *connection = database->connection;
    // A commit that reported a failure may still have landed, and the logs must get no row twice.
    int64_t landed[2] = {0};
    if (database->tried == batch->number &&
        !sql_integers(connection, "SELECT run, batch FROM store_state", landed, 2, error)) {
        return false;
    }
    database->tried = batch->number;
    int64_t epoch_s = now.unix_s - now.uptime_s;
    bool is_noted = llabs(epoch_s - database->noted_epoch_s) <= 1;
    database->noted_epoch_s = batch->scrub ? 0 : is_noted ? database->noted_epoch_s : epoch_s;
    return (landed[0] == database->run && (CommitNumber)landed[1] == batch->number) ||
           ((is_noted || tables_note_epoch(connection, now, error)) &&
            feed_ids_apply(connection, &database->statements, batch, database->run, error) &&
            (!batch->scrub || tables_rewrite(connection, error)));
}

// A failure here loses nothing, and the next write tries again.
static void checkpoint_if_due(Sqlite *database) {
    if (database->wal_pages >= database->checkpoint_at_pages) {
        checkpoint(database, false, NULL);
    }
}

static DatabaseStatus commit(Database *base, const Batch *batch, DatabaseTime now, Error *error) {
    Sqlite *database = (Sqlite *)base;
    assert(batch->number == database->batch || batch->number == database->batch + 1);
    CommitNumber previous = database->batch;
    database->batch = batch->number;
    database->uptime_s = now.uptime_s;
    bool applied = begin(database, error) && apply_unless_landed(database, batch, now, error);
    DatabaseStatus status = end(database, applied, false, error);
    if (status != DATABASE_OK) {
        database->batch = previous;
        database->noted_epoch_s = 0;
        return status;
    }
    if (batch->scrub && !checkpoint(database, true, error)) {
        return DATABASE_RETRY;
    }
    checkpoint_if_due(database);
    return DATABASE_OK;
}

static bool prune(Database *base, Retention retention, DatabaseTime now) {
    Sqlite *database = (Sqlite *)base;
    assert(database->tried == database->batch); // or a landed batch's mark could be overwritten
    database->uptime_s = MAX_OF(database->uptime_s, now.uptime_s);
    database->noted_epoch_s = 0;
    bool more = false;
    bool pruned =
        begin(database, NULL) && tables_prune(database->connection, retention, now, &more, NULL);
    if (end(database, pruned, false, NULL) != DATABASE_OK) {
        return false;
    }
    checkpoint_if_due(database);
    return more;
}

// --- The engine. ---

static const Engine ENGINE = {.read_table = read_table,
                              .query = run_query,
                              .read_log = read_log,
                              .read_feed = read_feed,
                              .start = start,
                              .close = close_database,
                              .check = check,
                              .commit = commit,
                              .prune = prune};

Database *sqlite_open(DataFolder *folder, FileSet migrations, const Log *log, Error *error) {
    Sqlite *database = memory_alloc(1, sizeof *database);
    *database = (Sqlite){.base.engine = &ENGINE,
                         .folder = folder,
                         .files = {[WATCHED_MAIN] = {folder->database, -1},
                                   [WATCHED_WAL] = {folder->wal, -1},
                                   [WATCHED_SHM] = {folder->shm, -1}}};
    WorldInfo info = {0};
    if (!open_world(database, migrations, &info, log, error)) {
        bool busy = database->connection && sqlite3_errcode(database->connection) == SQLITE_BUSY;
        error_set(error, "cannot use %s: %s%s", folder->database, error->message,
                  busy ? "; close the program that has it open" : "");
        close_database(&database->base);
        return NULL;
    }
    data_folder_note_world(folder);
    database->base.identity = noise_key_pair(info.secret_key);
    database->uptime_s = database->base.uptime_at_open_s = info.uptime_s;
    sodium_memzero(&info, sizeof info);
    randombytes_buf(&database->run, sizeof database->run);
    database->run &= INT64_MAX;
    return &database->base;
}
