// The statements for any Table. Names come from our own code, and values are always bound.
// Each function returns NULL on failure, and the caller finalizes what it returns.
#pragma once

#include "server/host/services.h"
#include "server/os/store/sql.h"

// Every column of every row, in key order.
sqlite3_stmt *table_sql_select(sqlite3 *database, const Table *table, Error *error);

// It borrows the query's text.
sqlite3_stmt *table_sql_select_log(sqlite3 *database, const LogQuery *query, Error *error);

// For a Change with this `delete_by`. Its parameters are the table's first columns.
sqlite3_stmt *table_sql_change(sqlite3 *database, const Table *table, size_t delete_by,
                               Error *error);
