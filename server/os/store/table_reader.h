// Reads any Table's rows into its struct.
#pragma once

#include "base/log.h"
#include "server/host/services.h"
#include "server/os/store/sql.h"

// Visits every row in key order, and logs those that it leaves out. It fails only if the table
// itself cannot be read.
bool table_read(sqlite3 *database, const Table *table, RowVisitor *visit, void *context,
                const Log *log, Error *error);

// Appends the structs of the matching rows to `rows`, leaving out any that cannot be read.
bool table_read_log(sqlite3 *database, const LogQuery *query, Buffer *rows, Error *error);
