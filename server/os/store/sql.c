#include "server/os/store/sql.h"

#include "base/text.h"
#include "server/os/limits.h"

#include <limits.h>
#include <string.h>

sqlite3 *sql_connect(const char *path, int access, Error *error) {
    // Some builds of SQLite read a name that starts with "file:" as a URI.
    char plain[PATH_MAX];
    text_format(plain, sizeof plain, "%s%s", path[0] == '/' ? "" : "./", path);
    sqlite3 *database;
    if (sqlite3_open_v2(plain, &database, access | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        sql_fail(database, error);
        sqlite3_close(database);
        return NULL;
    }
    // Or else the quoted name of a missing column would be read as a string.
    sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_busy_timeout(database, DATABASE_BUSY_MS);
    return database;
}

bool sql_fail(sqlite3 *database, Error *error) {
    int code = sqlite3_errcode(database);
    int cause = sqlite3_system_errno(database);
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && cause != 0) {
        return error_set(error, "%s: %s", sqlite3_errmsg(database), strerror(cause));
    }
    return error_set(error, "%s", sqlite3_errmsg(database));
}

bool sql_run(sqlite3 *database, const char *statements, Error *error) {
    return sqlite3_exec(database, statements, NULL, NULL, NULL) == SQLITE_OK ||
           sql_fail(database, error);
}

sqlite3_stmt *sql_prepare(sqlite3 *database, const char *statement, Error *error) {
    sqlite3_stmt *prepared;
    if (sqlite3_prepare_v2(database, statement, -1, &prepared, NULL) != SQLITE_OK) {
        sql_fail(database, error);
    }
    return prepared;
}

bool sql_step(sqlite3_stmt *statement, Error *error) {
    bool done =
        sqlite3_step(statement) == SQLITE_DONE || sql_fail(sqlite3_db_handle(statement), error);
    sqlite3_reset(statement);
    return done;
}

bool sql_integer(sqlite3 *database, const char *query, int64_t *value, Error *error) {
    sqlite3_stmt *statement = sql_prepare(database, query, error);
    if (!statement) {
        return false;
    }
    int status = sqlite3_step(statement);
    bool done = status == SQLITE_ROW || status == SQLITE_DONE || sql_fail(database, error);
    *value = status == SQLITE_ROW ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return done;
}

bool sql_end_transaction(sqlite3 *database, bool succeeded, Error *error) {
    if (succeeded && sql_run(database, "COMMIT", error)) {
        return true;
    }
    sql_run(database, "ROLLBACK", NULL); // fails where SQLite has already done it
    return false;
}
