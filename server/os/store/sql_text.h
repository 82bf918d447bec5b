// The SQL that both engines make from a Table, a Select or a migration. Names come from our own
// code, and an engine quotes or binds every value.
#pragma once

#include "base/file_set.h"
#include "server/journal/query.h"

// Appends the names of the first columns, with commas between them.
void sql_text_names(Buffer *sql, const Table *table, size_t count);

// Appends `"name" = ?n` for the columns from `first` up to `end`, with `sign` for the `?`.
void sql_text_pairs(Buffer *sql, const Table *table, size_t first, size_t end, char sign,
                    const char *separator);

// Two small digits to a byte.
void sql_text_hex(Buffer *sql, const void *bytes, size_t size);

typedef struct {
    // Appends the literal for a text, or for a blob of the column's size.
    void (*quote)(const void *context, Buffer *sql, const Column *column, const void *value);
    const void *context;
    const char *find; // the function that finds one text in another
} Dialect;

// `scope` is a further condition, or NULL.
void sql_text_select(Buffer *sql, const Select *select, const char *scope, Dialect dialect);

// Appends a migration as the engine runs it, which is "SQLite" or "PostgreSQL". What follows a line
// such as `-- SQLite only:` is for that engine alone, up to the next such line or `-- Both
// engines:`.
void sql_text_migration(Buffer *sql, const FileImage *file, const char *engine);
