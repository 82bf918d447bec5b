#include "server/os/store/postgres/committer.h"

#include "server/os/store/postgres/rows.h"
#include "server/os/store/postgres/schema.h"
#include "server/os/store/sql_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// What the function begin_batch raises if the batch is there already.
#define STATE_LANDED "GD001"

enum {
    EDIT_PAGE_ROWS = 5000,
    PATIENCE_MAX_S = 60
};

typedef ARRAY(Change) Changes;

void committer_free(Committer *committer) {
    session_close(&committer->session);
    free(committer->prepared.items);
}

// --- Statements. Their parameters are the table's first columns. ---

static void append_parameters(Buffer *sql, const Table *table) {
    for (size_t i = 0; i < table->column_count; i++) {
        buffer_printf(sql, "%s$%zu", i > 0 ? ", " : "", i + 1);
    }
}

static void append_put(Buffer *sql, const Table *table, const char *owner) {
    buffer_printf(sql, "INSERT INTO \"%s\" (%s", table->name, owner ? "world, " : "");
    sql_text_names(sql, table, table->column_count);
    buffer_append_text(sql, ") VALUES (");
    if (owner) {
        buffer_printf(sql, "'%s', ", owner);
    }
    append_parameters(sql, table);
    buffer_append_text(sql, ")");
    if (table->key_count == 0) {
        return;
    }
    buffer_printf(sql, " ON CONFLICT (%s", owner ? "world, " : "");
    sql_text_names(sql, table, table->key_count);
    bool has_values = table->column_count > table->key_count;
    buffer_append_text(sql, has_values ? ") DO UPDATE SET " : ") DO NOTHING");
    sql_text_pairs(sql, table, table->key_count, table->column_count, '$', ", ");
}

static void append_statement(Buffer *sql, PreparedChange change, const char *world) {
    const Table *table = change.table;
    const char *owner = worlds_table_is_own(table->name) ? world : NULL;
    if (change.delete_by > 0) {
        buffer_printf(sql, "DELETE FROM \"%s\" WHERE ", table->name);
        if (owner) {
            buffer_printf(sql, "world = '%s' AND ", owner);
        }
        sql_text_pairs(sql, table, 0, change.delete_by, '$', " AND ");
    } else if (table == &HOLDS_TABLE || table == &WORLD_MESSAGES_TABLE) {
        buffer_printf(sql, "SELECT %s(", table == &HOLDS_TABLE ? "claim" : "send_message");
        append_parameters(sql, table);
        buffer_append_text(sql, ")");
    } else {
        append_put(sql, table, owner);
    }
}

// Returns its number, and prepares it in the script if it is new.
static size_t statement_for(Committer *committer, Buffer *script, const Change *change) {
    for (size_t i = 0; i < committer->prepared.count; i++) {
        const PreparedChange *known = &committer->prepared.items[i];
        if (known->table == change->table && known->delete_by == change->delete_by) {
            return i;
        }
    }
    PreparedChange fresh = {change->table, change->delete_by};
    buffer_printf(script, "PREPARE change%zu AS ", committer->prepared.count);
    append_statement(script, fresh, committer->session.world);
    buffer_append_text(script, ";");
    ARRAY_PUSH(&committer->prepared, fresh);
    return committer->prepared.count - 1;
}

static void append_values(const Session *session, Buffer *sql, const Table *table, size_t count,
                          const char *row) {
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(sql, i > 0 ? "," : "(");
        rows_quote(session, sql, &table->columns[i], row + table->columns[i].offset);
    }
    buffer_append_text(sql, ")");
}

static void append_change(Committer *committer, Buffer *script, const Change *change) {
    const Table *table = change->table;
    size_t statement = statement_for(committer, script, change);
    buffer_printf(script, "EXECUTE change%zu", statement);
    append_values(&committer->session, script, table,
                  change->delete_by > 0 ? change->delete_by : table->column_count, change->row);
    buffer_append_text(script, ";");
}

// --- Edits of a log's rows, which only our own code can make. ---

// Gives the row to each edit of its table, from the `first` on. Returns whether it changed.
static bool edit_row(const Changes *edits, size_t first, const Table *table, void *row) {
    bool changed = false;
    for (size_t i = first; i < edits->count; i++) {
        changed |= edits->items[i].table == table && edits->items[i].edit(row, edits->items[i].row);
    }
    return changed;
}

// Appends the updates that the stored rows need.
static bool edit_stored_rows(Session *session, const Changes *edits, const Table *table,
                             Buffer *script, Error *error) {
    Buffer select = {0};
    rows_select_log(&select, table);
    void *row = memory_alloc(1, table->row_size);
    bool done = true;
    int64_t id = 0;
    for (int count = EDIT_PAGE_ROWS; done && count == EDIT_PAGE_ROWS;) {
        Answers page = {0};
        done = session_run(session, &page, error, "%s WHERE id > %" PRId64 " ORDER BY id LIMIT %d",
                           buffer_text(&select), id, EDIT_PAGE_ROWS);
        count = done ? PQntuples(page.items[0]) : 0;
        for (int i = 0; i < count; i++) {
            id = answer_integer(page.items[0], i, (int)table->column_count);
            if (rows_decode(page.items[0], i, table, row, NULL) && edit_row(edits, 0, table, row)) {
                buffer_printf(script, "UPDATE \"%s\" SET (", table->name);
                sql_text_names(script, table, table->column_count);
                buffer_append_text(script, ") = ROW");
                append_values(session, script, table, table->column_count, row);
                buffer_printf(script, " WHERE id = %" PRId64 ";", id);
            }
        }
        answers_free(&page);
    }
    free(row);
    buffer_free(&select);
    return done;
}

// The lock keeps two worlds from undoing each other's edits of one row. Nothing else waits for it.
static bool edit_logs(Session *session, const Changes *edits, Buffer *script, Error *error) {
    bool done = session_run(session, NULL, error, "BEGIN; SELECT pg_advisory_xact_lock(%d, 0)",
                            LOCK_EDITING);
    for (size_t i = 0; done && i < edits->count; i++) {
        size_t first = 0;
        while (edits->items[first].table != edits->items[i].table) {
            first++;
        }
        done = first < i || edit_stored_rows(session, edits, edits->items[i].table, script, error);
    }
    return done;
}

// --- A batch. ---

static void append_changes(Committer *committer, const Batch *batch, const Changes *edits,
                           Buffer *script) {
    size_t edits_passed = 0;
    Buffer edited = {0};
    Change change;
    for (size_t cursor = 0; journal_next_change(batch, &cursor, &change);) {
        if (change.edit) {
            edits_passed++;
            continue;
        }
        if (edits_passed < edits->count && change.delete_by == 0) {
            buffer_clear(&edited);
            buffer_append(&edited, change.row, change.table->row_size);
            edit_row(edits, edits_passed, change.table, edited.data);
            change.row = edited.data;
        }
        append_change(committer, script, &change);
    }
    buffer_free(&edited);
}

static bool send_batch(Committer *committer, const Batch *batch, DatabaseTime now, Error *error) {
    Session *session = &committer->session;
    if (committer->prepared_opening != session->openings) {
        committer->prepared_opening = session->openings;
        committer->prepared.count = 0;
    }
    Changes edits = {0};
    Change change;
    for (size_t cursor = 0; journal_next_change(batch, &cursor, &change);) {
        if (change.edit) {
            ARRAY_PUSH(&edits, change);
        }
    }
    Buffer script = {0};
    buffer_printf(&script, "%sSELECT begin_batch('%s', %" PRId64 ", %" PRIu64 ", %" PRId64 ");",
                  edits.count == 0 ? "BEGIN;" : "", session->world, committer->fence, batch->number,
                  now.uptime_s);
    bool done = edits.count == 0 || edit_logs(session, &edits, &script, error);
    if (done) {
        append_changes(committer, batch, &edits, &script);
        done = session_run(session, NULL, error, "%sCOMMIT", buffer_text(&script));
    }
    buffer_free(&script);
    free(edits.items);
    return done;
}

// An attempt that was cut short may be on the primary alone. Any later commit waits until the
// synchronous standbys have it too.
static bool confirm(Session *session, Error *error) {
    return session_open(session, error) &&
           session_run(session, NULL, error,
                       "UPDATE world_states SET batch = batch WHERE world = '%s'", session->world);
}

DatabaseStatus committer_commit(Committer *committer, const Batch *batch, DatabaseTime now,
                                Error *error) {
    Session *session = &committer->session;
    if (session_open(session, error) && send_batch(committer, batch, now, error)) {
        session->patience_s = SESSION_PATIENCE_S;
        return DATABASE_OK;
    }
    if (strcmp(session->state, STATE_LANDED) == 0 && confirm(session, error)) {
        return DATABASE_OK;
    }
    if (session->timed_out) { // or else a batch that is merely slow could never land
        session->patience_s = MIN_OF(session->patience_s + SESSION_PATIENCE_S, PATIENCE_MAX_S);
    }
    return session_may_retry(session) ? DATABASE_RETRY : DATABASE_FATAL;
}
