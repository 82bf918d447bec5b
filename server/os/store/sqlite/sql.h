// The few SQLite calls that the engine makes everywhere, with errors that name the cause.
#pragma once

#include "base/error.h"

#include <sqlite3.h>

typedef enum {
    SQL_READ,
    SQL_WRITE,
    SQL_READ_ALONE // the one file as it is: no WAL is read, no lock taken and no file made
} SqlAccess;

// Opens a file that exists, for one thread at a time. `path` is absolute.
sqlite3 *sql_connect(const char *path, SqlAccess access, Error *error);

// Describes the connection's last failure, and returns false.
bool sql_fail(sqlite3 *connection, Error *error);

// These take the formats of sqlite3_mprintf, such as %Q for a string and %lld for a `long long`.
bool sql_run(sqlite3 *connection, Error *error, const char *format, ...);
sqlite3_stmt *sql_prepare(sqlite3 *connection, Error *error, const char *format, ...);

// Runs a statement that returns no rows, and resets it.
bool sql_step(sqlite3_stmt *statement, Error *error);

// Reads the first `count` values of a query's first row, or zeros if it has none.
bool sql_integers(sqlite3 *connection, const char *query, int64_t *values, int count, Error *error);
