#include "server/os/store/sqlite/sql.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <assert.h>
#include <string.h>

enum {
    BUSY_TIMEOUT_MS = 1000 // how long another program's lock is waited for
};

sqlite3 *sql_connect(const char *path, SqlAccess access, Error *error) {
    assert(path[0] == '/');
    Buffer uri = {0};
    buffer_append_text(&uri, "file://");
    for (const char *next = path; *next != '\0'; next++) {
        buffer_printf(&uri, strchr("%?#", *next) ? "%%%02x" : "%c", *next);
    }
    buffer_append_text(&uri, access == SQL_READ_ALONE ? "?immutable=1" : "");
    int flags = SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX |
                (access == SQL_WRITE ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY);
    sqlite3 *connection;
    int status = sqlite3_open_v2(buffer_text(&uri), &connection, flags, NULL);
    buffer_free(&uri);
    if (status != SQLITE_OK) {
        sql_fail(connection, error);
        sqlite3_close(connection);
        return NULL;
    }
    // Or else the quoted name of a missing column would be read as a string.
    sqlite3_db_config(connection, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_busy_timeout(connection, BUSY_TIMEOUT_MS);
    return connection;
}

bool sql_fail(sqlite3 *connection, Error *error) {
    int code = sqlite3_errcode(connection);
    int cause = sqlite3_system_errno(connection);
    if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && cause != 0) {
        return error_set(error, "%s: %s", sqlite3_errmsg(connection), strerror(cause));
    }
    return error_set(error, "%s", sqlite3_errmsg(connection));
}

bool sql_run(sqlite3 *connection, Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    memory_require(text);
    int status = sqlite3_exec(connection, text, NULL, NULL, NULL);
    sqlite3_free(text);
    return status == SQLITE_OK || sql_fail(connection, error);
}

sqlite3_stmt *sql_prepare(sqlite3 *connection, Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    memory_require(text);
    sqlite3_stmt *statement;
    if (sqlite3_prepare_v2(connection, text, -1, &statement, NULL) != SQLITE_OK) {
        sql_fail(connection, error);
    }
    sqlite3_free(text);
    return statement;
}

bool sql_step(sqlite3_stmt *statement, Error *error) {
    bool done =
        sqlite3_step(statement) == SQLITE_DONE || sql_fail(sqlite3_db_handle(statement), error);
    sqlite3_reset(statement);
    return done;
}

bool sql_integers(sqlite3 *connection, const char *query, int64_t *values, int count,
                  Error *error) {
    sqlite3_stmt *statement = sql_prepare(connection, error, "%s", query);
    if (!statement) {
        return false;
    }
    int status = sqlite3_step(statement);
    bool done = status == SQLITE_ROW || status == SQLITE_DONE || sql_fail(connection, error);
    for (int i = 0; i < count; i++) {
        values[i] = status == SQLITE_ROW ? sqlite3_column_int64(statement, i) : 0;
    }
    sqlite3_finalize(statement);
    return done;
}
