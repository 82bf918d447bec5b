// What the core wants stored, and what it knows to be on disk.
//
// The whole state lives in memory, and the database is its image. A module describes each of its
// tables once, as a plain struct with a list of columns, and writes a row here whenever the thing
// that it stands for changes. Rows gather in the open batch, which is committed whole; it is taken
// only between calls into the host, so no request is ever half on disk. At start-up the same
// structs come back from the store.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

// Counts batches from 1. A message that reports a change waits for that change's number; 0 waits
// for nothing.
typedef uint64_t CommitNumber;

typedef enum {
    COLUMN_INTEGER, // int64_t
    COLUMN_TEXT,    // char[size], terminated
    COLUMN_BLOB     // uint8_t[size]
} ColumnType;

typedef struct {
    const char *name;
    ColumnType type;
    size_t offset;
    size_t size;
} Column;

// A column has the name of its member.
#define COLUMN(Row, member, type)                                                                  \
    { #member, type, offsetof(Row, member), sizeof((Row *)0)->member }

typedef struct {
    const char *name;
    size_t row_size;
    const Column *columns;
    size_t column_count;
    // The first columns are the primary key. A table with no key is a log: its rows are appended,
    // and not read back at start-up.
    size_t key_count;
} Table;

// The stored state, for modules to read at start-up.
typedef bool RowVisitor(void *context, const void *row, Error *error);
typedef struct Query Query;
typedef struct {
    // Visits the table's rows in key order. A row that cannot be read, or that the visitor refuses,
    // is reported and left on disk as it is; the others load.
    void (*read)(void *source, const Table *table, RowVisitor *visit, void *context);
    void *source;
    // For a table that is too large for that (query.h). If it fails, so does the start.
    void (*query)(void *source, Query *query);
} RowSource;

enum {
    LOG_PAGE_ROWS = 200
};

// How far a reading of a log has come. A zeroed one is at the start.
typedef struct {
    int64_t next_id;
    size_t left; // at most so many rows are still to come
} LogCursor;

// The newest `limit` rows of a log (a Table with no key), to be read oldest first.
typedef struct {
    const Table *table;
    int64_t player_id;               // only rows with this in the column `player_id`; 0 for any
    const char *other_player_column; // or in this one; may be NULL
    const char *text_column;         // only rows with `text` in this column; NULL for any
    const char *text;
    size_t limit;
    LogCursor cursor;
} LogQuery;

typedef struct {
    Buffer rows;      // at most LOG_PAGE_ROWS of the table's struct
    LogCursor cursor; // for the next page, unless it has no rows left
} LogPage;

// Returns whether it changed the row. It runs on the store's thread, so it reads nothing else.
typedef bool RowEditor(void *row, const void *argument);

typedef struct {
    const Table *table;
    RowEditor *edit; // if not NULL, it is given every row of a log, and `row` is its argument
    // 0 puts the row. Otherwise, this deletes every row that agrees with it in so many columns,
    // counted from the first.
    size_t delete_by;
    const void *row;
} Change;

typedef struct {
    CommitNumber number;
    Buffer changes;
    bool scrub; // see journal_scrub
} Batch;

// A zeroed Journal is empty and healthy.
typedef struct {
    Buffer open;
    size_t updates[4];      // where in it journal_update's last rows lie; 0 is none
    bool scrub;             // of the open batch
    CommitNumber taken;     // the last batch handed to the store
    CommitNumber committed; // the last batch on disk
    bool failing;           // the store is retrying a commit: refuse whatever would add a change
} Journal;

void journal_free(Journal *journal);

// These copy the row, and return the number of the batch that will store it.
CommitNumber journal_put(Journal *journal, const Table *table, const void *row);
CommitNumber journal_delete(Journal *journal, const Table *table, const void *row,
                            size_t column_count);

// journal_put for a row that may change many times in a batch, such as a stack of coins. If it was
// just written, it is rewritten in place. So no constraint may tie it to another row.
CommitNumber journal_update(Journal *journal, const Table *table, const void *row);

// Edits a log's old rows in place. The store reads them all, so this is for rare occasions.
CommitNumber journal_edit(Journal *journal, const Table *table, RowEditor *edit,
                          const void *argument, size_t argument_size);

// Call it after deleting or overwriting something that must be forgotten, such as a name. The open
// batch then counts as committed only once no file of the database holds the old bytes.
void journal_scrub(Journal *journal);

// The batch that holds the newest change of all.
CommitNumber journal_latest(const Journal *journal);

// Hands over the open batch, unless it is empty or the one before is not yet committed. The caller
// frees `batch->changes`.
bool journal_take(Journal *journal, Batch *batch);

// Reads a batch's changes in order. Start with `*cursor` at 0.
bool journal_next_change(const Batch *batch, size_t *cursor, Change *change);
