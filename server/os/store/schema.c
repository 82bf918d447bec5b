#include "server/os/store/schema.h"

#include "base/text.h"

bool schema_read_version(sqlite3 *database, FileSet migrations, size_t *version, Error *error) {
    int64_t application;
    int64_t stored;
    int64_t table_count;
    if (!sql_integer(database, "PRAGMA application_id", &application, error) ||
        !sql_integer(database, "PRAGMA user_version", &stored, error) ||
        !sql_integer(database, "SELECT count(*) FROM sqlite_schema", &table_count, error)) {
        return false;
    }
    bool empty = application == 0 && stored == 0 && table_count == 0;
    if (!empty && (application != SCHEMA_APPLICATION_ID || stored < 1)) {
        return error_set(error, "it is another program's database");
    }
    if ((size_t)stored > migrations.count) {
        return error_set(error,
                         "a newer release wrote it (its version is %lld, and this release knows "
                         "%zu); upgrade gatherd, or restore an older backup with --restore",
                         (long long)stored, migrations.count);
    }
    *version = (size_t)stored;
    return true;
}

bool schema_migrate(sqlite3 *database, FileSet migrations, size_t version, Error *error) {
    bool done = sql_run(database, "BEGIN IMMEDIATE", error);
    for (size_t i = version; done && i < migrations.count; i++) {
        done =
            sql_run(database, migrations.files[i].data, error) ||
            error_set(error, "migration %s failed: %s", migrations.files[i].path, error->message);
    }
    char stamp[96];
    text_format(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %zu",
                SCHEMA_APPLICATION_ID, migrations.count);
    return sql_end_transaction(database, done && sql_run(database, stamp, error), error);
}
