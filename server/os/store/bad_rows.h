// The log's account of the stored rows that a table's reading left out.
#pragma once

#include "base/log.h"
#include "server/journal/journal.h"

enum {
    BAD_ROW_KEY_MAX = 8 // columns that are shown
};

typedef struct {
    const Table *table;
    const Log *log;
    size_t count;
} BadRows;

// `key` is the row's first columns as text, with NULL for SQL's.
void bad_rows_add(BadRows *bad, const char *const key[BAD_ROW_KEY_MAX], const char *why);

// Says how many were not named.
void bad_rows_finish(const BadRows *bad);
