// The few SQLite calls that the store makes everywhere, with errors that name the cause.
#pragma once

#include "base/error.h"

#include <sqlite3.h>

// Opens a file that exists, for one thread at a time. `access` is SQLITE_OPEN_READONLY or
// SQLITE_OPEN_READWRITE.
sqlite3 *sql_connect(const char *path, int access, Error *error);

// Describes the connection's last failure, and returns false.
bool sql_fail(sqlite3 *database, Error *error);

bool sql_run(sqlite3 *database, const char *statements, Error *error);
sqlite3_stmt *sql_prepare(sqlite3 *database, const char *statement, Error *error);

// Runs a statement that returns no rows, and resets it.
bool sql_step(sqlite3_stmt *statement, Error *error);

// The first value that a query returns, or 0 if it returns none.
bool sql_integer(sqlite3 *database, const char *query, int64_t *value, Error *error);

// Commits if `succeeded`. Otherwise, or if that fails, it rolls back and returns false.
bool sql_end_transaction(sqlite3 *database, bool succeeded, Error *error);
