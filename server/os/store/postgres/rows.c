#include "server/os/store/postgres/rows.h"

#include "base/text.h"
#include "server/game/tables.h"
#include "server/journal/worlds.h"
#include "server/os/store/bad_rows.h"
#include "server/os/store/sql_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define BEGIN_SNAPSHOT "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"

// --- Values. ---

void rows_quote(const Session *session, Buffer *sql, const Column *column, const void *member) {
    if (column->type == COLUMN_INTEGER) {
        buffer_printf(sql, "%" PRId64, *(const int64_t *)member);
    } else if (column->type == COLUMN_TEXT) {
        session_quote_text(session, sql, member);
    } else {
        buffer_append_text(sql, "E'\\\\x");
        sql_text_hex(sql, member, column->size);
        buffer_append_text(sql, "'");
    }
}

static bool decode_value(const char *value, const Column *column, void *member) {
    if (column->type == COLUMN_INTEGER) {
        *(int64_t *)member = strtoll(value, NULL, 10);
        return true;
    }
    if (column->type == COLUMN_TEXT) {
        return text_copy(member, column->size, value);
    }
    size_t size = 0;
    uint8_t *bytes = PQunescapeBytea((const uint8_t *)value, &size);
    memory_require(bytes);
    memcpy(member, bytes, MIN_OF(size, column->size));
    PQfreemem(bytes);
    return size == column->size;
}

bool rows_decode(const PGresult *answer, int index, const Table *table, void *row, Error *error) {
    memset(row, 0, table->row_size);
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (PQgetisnull(answer, index, (int)i) ||
            !decode_value(PQgetvalue(answer, index, (int)i), column,
                          (char *)row + column->offset)) {
            return error_set(error, "its %s has the wrong type or size", column->name);
        }
    }
    return true;
}

// Leaves out those that cannot be read.
static void decode_all(const PGresult *answer, const Table *table, Buffer *rows) {
    void *row = memory_alloc(1, table->row_size);
    for (int i = 0; i < PQntuples(answer); i++) {
        if (rows_decode(answer, i, table, row, NULL)) {
            buffer_append(rows, row, table->row_size);
        }
    }
    free(row);
}

// Frees the script.
static bool run(Session *session, Buffer *script, Answers *answers, Error *error) {
    bool done = session_run(session, answers, error, "%s", buffer_text(script));
    buffer_free(script);
    return done;
}

// --- Tables with a key. ---

static void quote(const void *session, Buffer *sql, const Column *column, const void *value) {
    rows_quote(session, sql, column, value);
}

static void append_select(const Session *session, Buffer *sql, const Select *select) {
    char own[64];
    text_format(own, sizeof own, "world = '%s'", session->world);
    const char *scope = worlds_table_is_own(select->table->name) ? own : NULL;
    if (select->table == &WORLDS_TABLE) {
        scope = "name IN (SELECT world FROM leases WHERE until > now())";
    }
    sql_text_select(sql, select, scope, (Dialect){quote, session, "strpos"});
    buffer_append_text(sql, ";");
}

bool rows_read_table(Session *session, const Table *table, RowVisitor *visit, void *context,
                     const Log *log, Error *error) {
    Buffer sql = {0};
    Answers answers = {0};
    append_select(session, &sql, &(Select){.table = table});
    bool done = run(session, &sql, &answers, error);
    void *row = memory_alloc(1, table->row_size);
    BadRows bad = {table, log, 0};
    for (int i = 0; done && i < PQntuples(answers.items[0]); i++) {
        Error why = {"it is not valid"};
        if (!rows_decode(answers.items[0], i, table, row, &why) || !visit(context, row, &why)) {
            const char *key[BAD_ROW_KEY_MAX] = {0};
            for (size_t k = 0; k < MIN_OF(table->key_count, COUNT_OF(key)); k++) {
                key[k] = PQgetvalue(answers.items[0], i, (int)k);
            }
            bad_rows_add(&bad, key, why.message);
        }
    }
    bad_rows_finish(&bad);
    free(row);
    answers_free(&answers);
    return done;
}

bool rows_query(Session *session, Query *query, Error *error) {
    Buffer sql = {0};
    buffer_append_text(&sql, BEGIN_SNAPSHOT);
    for (size_t i = 0; i < query->selects.count; i++) {
        append_select(session, &sql, &query->selects.items[i]);
    }
    buffer_append_text(&sql, "COMMIT");
    Answers answers = {0};
    bool done = run(session, &sql, &answers, error);
    for (size_t i = 0; done && i < query->selects.count; i++) {
        Select *select = &query->selects.items[i];
        const PGresult *answer = answers.items[i];
        select->count = select->only_counts ? answer_integer(answer, 0, 0) : PQntuples(answer);
        if (!select->only_counts) {
            decode_all(answer, select->table, &select->rows);
        }
    }
    answers_free(&answers);
    return done;
}

// --- Logs. ---

void rows_select_log(Buffer *sql, const Table *table) {
    buffer_append_text(sql, "SELECT ");
    sql_text_names(sql, table, table->column_count);
    buffer_printf(sql, ", id FROM \"%s\"", table->name);
}

static int64_t id_at(const PGresult *answer, int index) {
    return answer_integer(answer, index, PQnfields(answer) - 1);
}

// Each part of the union walks an index in the order of the ids, so a page costs the same however
// long the log is.
static void append_matching_ids(const Session *session, Buffer *sql, const LogQuery *query,
                                LogCursor range, const char *order) {
    const char *const columns[] = {"player_id", query->other_player_column};
    size_t count = query->player_id != 0 && query->other_player_column ? 2 : 1;
    buffer_append_text(sql, "(SELECT id FROM (");
    for (size_t i = 0; i < count; i++) {
        buffer_printf(sql, "%s(SELECT id FROM \"%s\" WHERE id >= %" PRId64, i > 0 ? " UNION " : "",
                      query->table->name, range.next_id);
        if (query->player_id != 0) {
            buffer_printf(sql, " AND \"%s\" = %" PRId64, columns[i], query->player_id);
        }
        if (query->text_column) {
            buffer_printf(sql, " AND \"%s\" = ", query->text_column);
            session_quote_text(session, sql, query->text);
        }
        buffer_printf(sql, " ORDER BY id %s LIMIT %zu)", order, range.left);
    }
    buffer_printf(sql, ") AS found ORDER BY id %s LIMIT %zu)", order, range.left);
}

static bool find_first_page(Session *session, const LogQuery *query, LogCursor *cursor,
                            Error *error) {
    Buffer ids = {0};
    append_matching_ids(session, &ids, query, (LogCursor){0, query->limit}, "DESC");
    int64_t found[2] = {0};
    bool done = session_integers(session, found, 2, error,
                                 "SELECT min(id), count(*) FROM %s AS newest", buffer_text(&ids));
    *cursor = (LogCursor){found[0], (size_t)found[1]};
    buffer_free(&ids);
    return done;
}

bool rows_read_log(Session *session, const LogQuery *query, LogPage *page, Error *error) {
    LogCursor *cursor = &page->cursor;
    *cursor = query->cursor;
    if (cursor->left == 0 && !find_first_page(session, query, cursor, error)) {
        return false;
    }
    size_t wanted = MIN_OF(cursor->left, LOG_PAGE_ROWS);
    if (wanted == 0) {
        return true;
    }
    Buffer sql = {0};
    rows_select_log(&sql, query->table);
    buffer_append_text(&sql, " WHERE id IN ");
    append_matching_ids(session, &sql, query, (LogCursor){cursor->next_id, wanted}, "ASC");
    buffer_append_text(&sql, " ORDER BY id");
    Answers answers = {0};
    bool done = run(session, &sql, &answers, error);
    if (done) {
        int count = PQntuples(answers.items[0]);
        decode_all(answers.items[0], query->table, &page->rows);
        cursor->next_id = count > 0 ? id_at(answers.items[0], count - 1) + 1 : cursor->next_id;
        cursor->left = (size_t)count < wanted ? 0 : cursor->left - wanted; // the rest were erased
    }
    answers_free(&answers);
    return done;
}

// --- The feed. ---

static const Table *const FEED_LOGS[] = {&EVENTS_TABLE, &ITEM_CHANGES_TABLE};

// Takes the lowest ids from the two logs' answers, and moves the cursor past them.
static void merge(PGresult *const logs[2], size_t limit, FeedPage *page) {
    int at[2] = {0};
    for (size_t taken = 0; taken < limit; taken++) {
        int64_t ids[2];
        for (size_t i = 0; i < 2; i++) {
            ids[i] = at[i] < PQntuples(logs[i]) ? id_at(logs[i], at[i]) : INT64_MAX;
        }
        size_t next = ids[1] < ids[0];
        if (ids[next] == INT64_MAX) {
            // The newest may have been erased, and a reader must still be able to catch up.
            page->next_after = MAX_OF(page->next_after, page->last_id);
            return;
        }
        FeedEntry entry = {ids[next], FEED_LOGS[next], memory_alloc(1, FEED_LOGS[next]->row_size)};
        page->next_after = entry.id;
        if (rows_decode(logs[next], at[next]++, entry.table, entry.row, NULL)) {
            ARRAY_PUSH(&page->entries, entry);
        } else {
            free(entry.row);
        }
    }
}

bool rows_read_feed(Session *session, FeedQuery query, FeedPage *page, Error *error) {
    if (!session_integers(session, &page->last_id, 1, error, "SELECT feed_horizon(%" PRId64 ")",
                          query.after)) {
        return false;
    }
    Buffer sql = {0};
    buffer_printf(&sql,
                  BEGIN_SNAPSHOT "SELECT pruned_id, feed_has_given(%" PRId64 ", %" PRId64
                                 ")::int FROM feed_state;",
                  query.after, page->last_id);
    for (size_t i = 0; i < COUNT_OF(FEED_LOGS); i++) {
        rows_select_log(&sql, FEED_LOGS[i]);
        buffer_printf(&sql,
                      " WHERE id > (SELECT greatest(pruned_id, %" PRId64 ") FROM feed_state)"
                      " AND id <= %" PRId64 " ORDER BY id LIMIT %zu;",
                      query.after, page->last_id, query.limit);
    }
    buffer_append_text(&sql, "COMMIT");
    Answers answers = {0};
    bool done = run(session, &sql, &answers, error);
    if (done) {
        page->pruned_id = answer_integer(answers.items[0], 0, 0);
        page->next_after = query.after == FEED_FROM_OLDEST ? page->pruned_id : query.after;
        if (page->next_after < page->pruned_id) {
            page->status = FEED_BEHIND;
        } else if (page->next_after > page->pruned_id && !answer_integer(answers.items[0], 0, 1)) {
            page->status = FEED_UNKNOWN;
        } else {
            merge(answers.items + 1, query.limit, page);
        }
    }
    answers_free(&answers);
    return done;
}
