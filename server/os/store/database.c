#include "server/os/store/database.h"

#include "base/text.h"
#include "platform/file.h"
#include "server/os/limits.h"
#include "server/os/store/backup_files.h"

#include <sodium.h>
#include <unistd.h>

static bool configure(sqlite3 *database, Error *error) {
    char pragmas[160];
    text_format(pragmas, sizeof pragmas,
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; "
                "PRAGMA journal_size_limit = %d",
                WAL_SIZE_KEPT);
    return sql_run(database, pragmas, error);
}

static bool upgrade(sqlite3 *database, const DataFolder *folder, FileSet migrations, size_t version,
                    const Log *log, Error *error) {
    if (version > 0) {
        char prefix[48];
        char path[PATH_MAX];
        uint64_t size;
        text_format(prefix, sizeof prefix, "before-version-%zu", migrations.count);
        if (!backup_choose_path(folder, prefix, path, error) ||
            !backup_write(folder->database, path, &size, error)) {
            return error_set(error, "it needs a backup before it is migrated: %s", error->message);
        }
        log_event(log, LOG_LEVEL_INFO, (LogFields){.event = "migration"},
                  "migrating the database from version %zu to %zu; the old one is kept as %s",
                  version, migrations.count, path);
    } else {
        log_event(log, LOG_LEVEL_INFO, (LogFields){.event = "start"}, "starting a new world in %s",
                  folder->path);
    }
    return schema_migrate(database, migrations, version, error);
}

static bool prepare(sqlite3 *database, const DataFolder *folder, FileSet migrations, const Log *log,
                    Error *error) {
    // Before the first read, which would leave a WAL that is read-only too.
    if (sqlite3_db_readonly(database, "main") == 1) {
        return error_set(error, "it is read-only; make it writable for this user");
    }
    // Closing would fold a log that another release left behind into the file that we refused.
    int has_wal = access(folder->wal, F_OK) == 0;
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_wal, NULL);
    size_t version;
    if (!schema_read_version(database, migrations, &version, error)) {
        return false;
    }
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    return configure(database, error) &&
           (version == migrations.count ||
            upgrade(database, folder, migrations, version, log, error));
}

static const char *remedy_for(sqlite3 *database) {
    switch (sqlite3_errcode(database)) {
    case SQLITE_BUSY:
        return "; close the program that has it open";
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return "; restore a backup with --restore";
    default:
        return "";
    }
}

sqlite3 *database_open(const DataFolder *folder, FileSet migrations, const Log *log, Error *error) {
    // It holds the server's key, and SQLite would make it readable to all.
    if (access(folder->database, F_OK) != 0 && !file_write(folder->database, "", 0, 0600, error)) {
        return NULL;
    }
    sqlite3 *database = sql_connect(folder->database, SQLITE_OPEN_READWRITE, error);
    if (database && prepare(database, folder, migrations, log, error)) {
        return database;
    }
    error_set(error, "cannot use %s: %s%s", folder->database, error->message, remedy_for(database));
    sqlite3_close(database);
    return NULL;
}

static bool create_identity(sqlite3 *database, NoiseKeyPair *identity, Error *error) {
    uint8_t secret_key[NOISE_KEY_SIZE];
    randombytes_buf(secret_key, sizeof secret_key);
    *identity = noise_key_pair(secret_key);
    sqlite3_stmt *insert = sql_prepare(database, "INSERT INTO server_key VALUES (1, ?)", error);
    if (!insert) {
        return false;
    }
    sqlite3_bind_blob(insert, 1, secret_key, sizeof secret_key, SQLITE_STATIC);
    bool done = sql_step(insert, error);
    sqlite3_finalize(insert);
    sodium_memzero(secret_key, sizeof secret_key);
    return done;
}

bool database_read_identity(sqlite3 *database, NoiseKeyPair *identity, Error *error) {
    sqlite3_stmt *select = sql_prepare(database, "SELECT secret_key FROM server_key", error);
    bool found = select && sqlite3_step(select) == SQLITE_ROW &&
                 sqlite3_column_bytes(select, 0) == NOISE_KEY_SIZE;
    if (found) {
        *identity = noise_key_pair(sqlite3_column_blob(select, 0));
    }
    sqlite3_finalize(select);
    // An unreadable key is never replaced: the insert fails on its row.
    return found || create_identity(database, identity, error) ||
           error_set(error, "cannot load the server's key: %s", error->message);
}
