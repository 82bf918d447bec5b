#include "server/os/store/committer.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/os/limits.h"
#include "server/os/store/table_sql.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

typedef struct {
    const Table *table;
    size_t delete_by;
    sqlite3_stmt *statement;
} Prepared;

struct Committer {
    sqlite3 *database;
    ARRAY(Prepared) prepared;
    int64_t run;
    CommitNumber number; // of the last batch that was tried
    int64_t attempts;    // at that batch
};

Committer *committer_create(sqlite3 *database) {
    Committer *committer = memory_alloc(1, sizeof *committer);
    committer->database = database;
    randombytes_buf(&committer->run, sizeof committer->run);
    committer->run &= INT64_MAX;
    return committer;
}

void committer_destroy(Committer *committer) {
    for (size_t i = 0; i < committer->prepared.count; i++) {
        sqlite3_finalize(committer->prepared.items[i].statement);
    }
    free(committer->prepared.items);
    free(committer);
}

static sqlite3_stmt *statement_for(Committer *committer, const Change *change, Error *error) {
    for (size_t i = 0; i < committer->prepared.count; i++) {
        const Prepared *prepared = &committer->prepared.items[i];
        if (prepared->table == change->table && prepared->delete_by == change->delete_by) {
            return prepared->statement;
        }
    }
    sqlite3_stmt *statement =
        table_sql_change(committer->database, change->table, change->delete_by, error);
    if (statement) {
        ARRAY_PUSH(&committer->prepared, (Prepared){change->table, change->delete_by, statement});
    }
    return statement;
}

static void bind_column(sqlite3_stmt *statement, int index, const Column *column, const char *row) {
    const char *member = row + column->offset;
    if (column->type == COLUMN_INTEGER) {
        int64_t value;
        memcpy(&value, member, sizeof value);
        sqlite3_bind_int64(statement, index, value);
    } else if (column->type == COLUMN_TEXT) {
        sqlite3_bind_text(statement, index, member, (int)strnlen(member, column->size),
                          SQLITE_STATIC);
    } else {
        sqlite3_bind_blob(statement, index, member, (int)column->size, SQLITE_STATIC);
    }
}

static bool apply(Committer *committer, const Change *change, Error *error) {
    sqlite3_stmt *statement = statement_for(committer, change, error);
    if (!statement) {
        return false;
    }
    for (int i = 0; i < sqlite3_bind_parameter_count(statement); i++) {
        bind_column(statement, i + 1, &change->table->columns[i], change->row);
    }
    return sql_step(statement, error);
}

static bool apply_all(Committer *committer, const Batch *batch, Error *error) {
    Change change;
    for (size_t cursor = 0; journal_next_change(batch, &cursor, &change);) {
        if (!apply(committer, &change, error)) {
            return false;
        }
    }
    return true;
}

static bool apply_unless_landed(Committer *committer, const Batch *batch, Error *error) {
    char query[96];
    text_format(query, sizeof query, "SELECT number FROM last_commit WHERE run = %" PRId64,
                committer->run);
    int64_t landed = 0;
    if (committer->attempts > 1 && !sql_integer(committer->database, query, &landed, error)) {
        return false;
    }
    return (CommitNumber)landed == batch->number || apply_all(committer, batch, error);
}

// The count of attempts makes even the retry of a landed batch a write, and so a sync.
static bool mark(const Committer *committer, Error *error) {
    char statement[128];
    text_format(statement, sizeof statement,
                "REPLACE INTO last_commit VALUES (1, %" PRId64 ", %" PRIu64 ", %" PRId64 ")",
                committer->run, committer->number, committer->attempts);
    return sql_run(committer->database, statement, error);
}

// SQLite would go on committing to a file that no restart could find.
static bool is_in_place(sqlite3 *database, Error *error) {
    int moved = 0;
    sqlite3_file_control(database, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return !moved || error_set(error, "the database has been moved or deleted");
}

bool committer_commit(Committer *committer, const Batch *batch, Error *error) {
    committer->attempts = committer->number == batch->number ? committer->attempts + 1 : 1;
    committer->number = batch->number;
    bool applied = is_in_place(committer->database, error) &&
                   sql_run(committer->database, "BEGIN IMMEDIATE", error) &&
                   apply_unless_landed(committer, batch, error) && mark(committer, error);
    return sql_end_transaction(committer->database, applied, error);
}

bool committer_prune(Committer *committer, const char *table, int64_t before_unix_s) {
    char statement[256];
    text_format(statement, sizeof statement,
                "DELETE FROM %s WHERE rowid IN (SELECT rowid FROM %s WHERE unix_s < %" PRId64
                " LIMIT %d)",
                table, table, before_unix_s, PRUNE_ROWS);
    // A failure waits for the next round, and shows in the commits.
    return sql_run(committer->database, statement, NULL) &&
           sqlite3_changes(committer->database) == PRUNE_ROWS;
}
