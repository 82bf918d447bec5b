#include "server/os/store/sqlite/tables.h"

#include "base/text.h"
#include "server/game/tables.h"
#include "server/host/access/password.h"
#include "server/host/names.h"
#include "server/os/store/bad_rows.h"
#include "server/os/store/sql_text.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_CACHE_KIB = 2000,
    INDEXING_CACHE_KIB = 200000, // a hash lands anywhere in its index
    EPOCH_TOLERANCE_S = 60,
    LEDGER_REWRITE_ROWS_MAX = 100000,
    SECONDS_PER_DAY = 86400
};

// --- Statements. ---

static sqlite3_stmt *prepare_and_free(sqlite3 *connection, Buffer *sql, Error *error) {
    sqlite3_stmt *statement = sql_prepare(connection, error, "%s", buffer_text(sql));
    buffer_free(sql);
    return statement;
}

// --- Reading. ---

static bool read_column(sqlite3_stmt *select, int index, const Column *column, uint8_t *member) {
    int type = sqlite3_column_type(select, index);
    if (column->type == COLUMN_INTEGER) {
        int64_t value = sqlite3_column_int64(select, index);
        memcpy(member, &value, sizeof value);
        return type == SQLITE_INTEGER;
    }
    const void *data = sqlite3_column_blob(select, index);
    size_t size = (size_t)sqlite3_column_bytes(select, index);
    bool fits = column->type == COLUMN_TEXT
                    ? type == SQLITE_TEXT && size < column->size && text_is_valid(data, size)
                    : type == SQLITE_BLOB && size == column->size;
    if (fits && size > 0) {
        memcpy(member, data, size);
    }
    return fits;
}

static bool read_row(sqlite3_stmt *select, const Table *table, uint8_t *row, Error *error) {
    memset(row, 0, table->row_size);
    for (size_t i = 0; i < table->column_count; i++) {
        const Column *column = &table->columns[i];
        if (!read_column(select, (int)i, column, row + column->offset)) {
            return error_set(error, "its %s has the wrong type or size", column->name);
        }
    }
    return true;
}

static void quote(const void *context, Buffer *sql, const Column *column, const void *value) {
    (void)context;
    if (column->type == COLUMN_TEXT) {
        char *literal = sqlite3_mprintf("%Q", (const char *)value);
        memory_require(literal);
        buffer_append_text(sql, literal);
        sqlite3_free(literal);
        return;
    }
    buffer_append_text(sql, "x'");
    sql_text_hex(sql, value, column->size);
    buffer_append_text(sql, "'");
}

static sqlite3_stmt *prepare_select(sqlite3 *connection, const Select *select, Error *error) {
    Buffer sql = {0};
    sql_text_select(&sql, select, NULL, (Dialect){quote, NULL, "instr"});
    return prepare_and_free(connection, &sql, error);
}

bool tables_read(sqlite3 *connection, const Table *table, RowVisitor *visit, void *context,
                 const Log *log, Error *error) {
    sqlite3_stmt *select = prepare_select(connection, &(Select){.table = table}, error);
    if (!select) {
        return false;
    }
    uint8_t *row = memory_alloc(1, table->row_size);
    BadRows bad = {table, log, 0};
    int status;
    while ((status = sqlite3_step(select)) == SQLITE_ROW) {
        Error why = {"it is not valid"};
        if (!read_row(select, table, row, &why) || !visit(context, row, &why)) {
            const char *key[BAD_ROW_KEY_MAX] = {0};
            for (size_t i = 0; i < MIN_OF(table->key_count, COUNT_OF(key)); i++) {
                key[i] = (const char *)sqlite3_column_text(select, (int)i);
            }
            bad_rows_add(&bad, key, why.message);
        }
    }
    bad_rows_finish(&bad);
    bool done = status == SQLITE_DONE || sql_fail(connection, error);
    sqlite3_finalize(select);
    free(row);
    return done;
}

// Appends a query for the ids that match, from ?3 on. Each part of the union walks an index in the
// order of the ids, so a page costs the same however long the log is.
static void append_matching_ids(Buffer *sql, const LogQuery *query, const char *order) {
    const char *const columns[] = {"player_id", query->other_player_column};
    size_t count = query->player_id != 0 && query->other_player_column ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        buffer_printf(sql, "%sSELECT id FROM \"%s\" WHERE id >= ?3", i > 0 ? " UNION " : "",
                      query->table->name);
        if (query->player_id != 0) {
            // The last term lets SQLite use an index that leaves out the zeros.
            buffer_printf(sql, " AND \"%s\" = ?1 AND \"%s\" <> 0", columns[i], columns[i]);
        }
        if (query->text_column) {
            buffer_printf(sql, " AND \"%s\" = ?2", query->text_column);
        }
    }
    buffer_printf(sql, " ORDER BY id %s LIMIT ?4)", order);
}

static sqlite3_stmt *select_log(sqlite3 *connection, Buffer *sql, const LogQuery *query,
                                int64_t from_id, size_t limit, Error *error) {
    sqlite3_stmt *select = prepare_and_free(connection, sql, error);
    if (select) {
        sqlite3_bind_int64(select, 1, query->player_id);
        sqlite3_bind_text(select, 2, query->text, -1, SQLITE_STATIC);
        sqlite3_bind_int64(select, 3, from_id);
        sqlite3_bind_int64(select, 4, (sqlite3_int64)limit);
    }
    return select;
}

static bool find_first_page(sqlite3 *connection, const LogQuery *query, LogCursor *cursor,
                            Error *error) {
    Buffer sql = {0};
    buffer_append_text(&sql, "SELECT min(id), count(*) FROM (");
    append_matching_ids(&sql, query, "DESC");
    sqlite3_stmt *select = select_log(connection, &sql, query, 0, query->limit, error);
    bool found = select && (sqlite3_step(select) == SQLITE_ROW || sql_fail(connection, error));
    if (found) {
        *cursor =
            (LogCursor){sqlite3_column_int64(select, 0), (size_t)sqlite3_column_int64(select, 1)};
    }
    sqlite3_finalize(select);
    return found;
}

bool tables_read_log(sqlite3 *connection, const LogQuery *query, LogPage *page, Error *error) {
    const Table *table = query->table;
    LogCursor *cursor = &page->cursor;
    *cursor = query->cursor;
    if (cursor->left == 0 && !find_first_page(connection, query, cursor, error)) {
        return false;
    }
    Buffer sql = {0};
    buffer_append_text(&sql, "SELECT ");
    sql_text_names(&sql, table, table->column_count);
    buffer_printf(&sql, ", id FROM \"%s\" WHERE id IN (", table->name);
    append_matching_ids(&sql, query, "ASC");
    buffer_append_text(&sql, " ORDER BY id");
    size_t wanted = MIN_OF(cursor->left, LOG_PAGE_ROWS);
    sqlite3_stmt *select = select_log(connection, &sql, query, cursor->next_id, wanted, error);
    if (!select) {
        return false;
    }
    uint8_t *row = memory_alloc(1, table->row_size);
    size_t count = 0;
    for (; sqlite3_step(select) == SQLITE_ROW; count++) {
        cursor->next_id = sqlite3_column_int64(select, (int)table->column_count) + 1;
        if (read_row(select, table, row, NULL)) {
            buffer_append(&page->rows, row, table->row_size);
        }
    }
    cursor->left = count < wanted ? 0 : cursor->left - count; // the rest may have been erased
    free(row);
    return sqlite3_finalize(select) == SQLITE_OK || sql_fail(connection, error);
}

bool tables_read_range(sqlite3 *connection, const Table *table, int64_t after, int64_t until,
                       FeedPage *page, Error *error) {
    Buffer sql = {0};
    buffer_append_text(&sql, "SELECT ");
    sql_text_names(&sql, table, table->column_count);
    buffer_printf(&sql, ", id FROM \"%s\" WHERE id > %lld AND id <= %lld", table->name,
                  (long long)after, (long long)until);
    sqlite3_stmt *select = prepare_and_free(connection, &sql, error);
    if (!select) {
        return false;
    }
    while (sqlite3_step(select) == SQLITE_ROW) {
        FeedEntry entry = {sqlite3_column_int64(select, (int)table->column_count), table,
                           memory_alloc(1, table->row_size)};
        if (read_row(select, table, entry.row, NULL)) {
            ARRAY_PUSH(&page->entries, entry);
        } else {
            free(entry.row);
        }
    }
    return sqlite3_finalize(select) == SQLITE_OK || sql_fail(connection, error);
}

bool tables_select(sqlite3 *connection, Select *select, Error *error) {
    sqlite3_stmt *statement = prepare_select(connection, select, error);
    if (!statement) {
        return false;
    }
    uint8_t *row = memory_alloc(1, select->table->row_size);
    while (sqlite3_step(statement) == SQLITE_ROW) {
        select->count += select->only_counts ? sqlite3_column_int64(statement, 0) : 1;
        if (!select->only_counts && read_row(statement, select->table, row, NULL)) {
            buffer_append(&select->rows, row, select->table->row_size);
        }
    }
    free(row);
    return sqlite3_finalize(statement) == SQLITE_OK || sql_fail(connection, error);
}

// --- Writing. ---

bool tables_adds_to_feed(const Change *change) {
    return !change->edit && change->delete_by == 0 &&
           (change->table == &EVENTS_TABLE || change->table == &ITEM_CHANGES_TABLE);
}

// Not REPLACE, which would also delete any other row that clashes with this one.
static void append_put(Buffer *sql, const Table *table, bool with_id) {
    buffer_printf(sql, "INSERT INTO \"%s\" (", table->name);
    sql_text_names(sql, table, table->column_count);
    buffer_append_text(sql, with_id ? ", id) VALUES (?, ?" : ") VALUES (?");
    for (size_t i = 1; i < table->column_count; i++) {
        buffer_append_text(sql, ", ?");
    }
    buffer_append_text(sql, ")");
    if (table->key_count == 0) {
        return;
    }
    buffer_append_text(sql, " ON CONFLICT (");
    sql_text_names(sql, table, table->key_count);
    bool has_values = table->column_count > table->key_count;
    buffer_append_text(sql, has_values ? ") DO UPDATE SET " : ") DO NOTHING");
    sql_text_pairs(sql, table, table->key_count, table->column_count, '?', ", ");
}

// Its parameters are the table's first columns, and then the id of a row of the feed.
static sqlite3_stmt *statement_for(sqlite3 *connection, StatementCache *cache, const Change *change,
                                   Error *error) {
    for (size_t i = 0; i < cache->count; i++) {
        const CachedStatement *cached = &cache->items[i];
        if (cached->table == change->table && cached->delete_by == change->delete_by) {
            return cached->statement;
        }
    }
    Buffer sql = {0};
    if (change->delete_by == 0) {
        append_put(&sql, change->table, tables_adds_to_feed(change));
    } else {
        buffer_printf(&sql, "DELETE FROM \"%s\" WHERE ", change->table->name);
        sql_text_pairs(&sql, change->table, 0, change->delete_by, '?', " AND ");
    }
    sqlite3_stmt *statement = prepare_and_free(connection, &sql, error);
    if (statement) {
        ARRAY_PUSH(cache, (CachedStatement){change->table, change->delete_by, statement});
    }
    return statement;
}

void tables_free_cache(StatementCache *cache) {
    for (size_t i = 0; i < cache->count; i++) {
        sqlite3_finalize(cache->items[i].statement);
    }
    free(cache->items);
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

static bool edit_log(sqlite3 *connection, const Change *change, Error *error) {
    const Table *table = change->table;
    int rowid_at = (int)table->column_count;
    Buffer sql = {0};
    buffer_append_text(&sql, "SELECT ");
    sql_text_names(&sql, table, table->column_count);
    buffer_printf(&sql, ", rowid FROM \"%s\"", table->name);
    sqlite3_stmt *select = prepare_and_free(connection, &sql, error);
    sql = (Buffer){0};
    buffer_printf(&sql, "UPDATE \"%s\" SET ", table->name);
    sql_text_pairs(&sql, table, 0, table->column_count, '?', ", ");
    buffer_append_text(&sql, " WHERE rowid = ?");
    sqlite3_stmt *update = prepare_and_free(connection, &sql, error);

    void *row = memory_alloc(1, table->row_size);
    bool done = select && update;
    int status = SQLITE_DONE;
    while (done && (status = sqlite3_step(select)) == SQLITE_ROW) {
        if (read_row(select, table, row, NULL) && change->edit(row, change->row)) {
            for (int i = 0; i < rowid_at; i++) {
                bind_column(update, i + 1, &table->columns[i], row);
            }
            sqlite3_bind_int64(update, rowid_at + 1, sqlite3_column_int64(select, rowid_at));
            done = sqlite3_step(update) == SQLITE_DONE ? sqlite3_reset(update) == SQLITE_OK
                                                       : sql_fail(connection, error);
        }
    }
    done = done && (status == SQLITE_DONE || sql_fail(connection, error));
    sqlite3_finalize(select);
    sqlite3_finalize(update); // last, and not reset, so that its failure stays the connection's
    free(row);
    return done;
}

bool tables_apply(sqlite3 *connection, StatementCache *cache, const Batch *batch,
                  int64_t *last_feed_id, Error *error) {
    Change change;
    for (size_t cursor = 0; journal_next_change(batch, &cursor, &change);) {
        if (change.edit) {
            if (!edit_log(connection, &change, error)) {
                return false;
            }
            continue;
        }
        sqlite3_stmt *statement = statement_for(connection, cache, &change, error);
        if (!statement) {
            return false;
        }
        int count = sqlite3_bind_parameter_count(statement);
        if (tables_adds_to_feed(&change)) {
            sqlite3_bind_int64(statement, count--, ++*last_feed_id);
        }
        for (int i = 0; i < count; i++) {
            bind_column(statement, i + 1, &change.table->columns[i], change.row);
        }
        if (!sql_step(statement, error)) {
            return false;
        }
    }
    return true;
}

// secure_delete zeroes a deleted row, but not the copies that SQLite left in the unused parts of
// pages whenever it moved the row. Emptying a table zeroes its pages whole. VACUUM would too, but
// would hold up every commit for as long as it takes to copy the players' items and the ledger.
bool tables_rewrite(sqlite3 *connection, Error *error) {
    sqlite3_stmt *select = sql_prepare(
        connection, error,
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%%' AND name "
        "NOT IN ('characters', 'bag_items', 'equipped_items', 'bank_items', 'skills', 'cosmetics')"
        "AND (name <> 'item_changes' OR NOT EXISTS (SELECT 1 FROM item_changes LIMIT 1 OFFSET %d))"
        "AND (name <> 'events' OR NOT EXISTS (SELECT 1 FROM events LIMIT 1 OFFSET %d))",
        LEDGER_REWRITE_ROWS_MAX, LEDGER_REWRITE_ROWS_MAX);
    if (!select) {
        return false;
    }
    Buffer script = {0};
    while (sqlite3_step(select) == SQLITE_ROW) {
        const char *name = (const char *)sqlite3_column_text(select, 0);
        buffer_printf(&script,
                      "CREATE TEMP TABLE kept AS SELECT * FROM \"%s\"; DELETE FROM \"%s\";"
                      "INSERT INTO \"%s\" SELECT * FROM kept; DROP TABLE temp.kept;",
                      name, name, name);
    }
    bool done = (sqlite3_finalize(select) == SQLITE_OK || sql_fail(connection, error)) &&
                sql_run(connection, error, "%s", buffer_text(&script));
    buffer_free(&script);
    return done;
}

static void hash_in_sql(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    const char *password = (const char *)sqlite3_value_text(values[0]);
    uint8_t salt[PASSWORD_SALT_SIZE];
    randombytes_buf(salt, sizeof salt);
    PasswordHash hash = password_hash(password ? password : "", salt);
    sqlite3_result_text(context, hash.text, -1, SQLITE_TRANSIENT);
}

bool tables_hash_password(sqlite3 *connection, bool *was_plain, Error *error) {
    *was_plain = false;
    if (sqlite3_table_column_metadata(connection, "main", "settings", NULL, NULL, NULL, NULL, NULL,
                                      NULL) != SQLITE_OK) {
        return true;
    }
    sqlite3_create_function(connection, "hash_password", 1, SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL,
                            hash_in_sql, NULL, NULL);
    bool done = sql_run(
        connection, error,
        "UPDATE settings SET value = hash_password(value), "
        "command_line = iif(command_line = '', '', '=' || hash_password(substr(command_line, 2))) "
        "WHERE name = 'GameServer:sPassword' AND (value <> '' OR length(command_line) > 1) "
        "AND instr(value || command_line, %Q) = 0",
        crypto_pwhash_STRPREFIX "v=19$");
    *was_plain = done && sqlite3_changes(connection) > 0;
    return done;
}

static bool index_name(sqlite3_stmt *select, sqlite3_stmt *update, Error *error) {
    const char *name = (const char *)sqlite3_column_text(select, 1);
    FoldedName folded = names_fold_to_store(name ? name : "");
    NameLooks looks = names_looks(name ? name : "");
    sqlite3_bind_int64(update, 1, sqlite3_column_int64(select, 0));
    sqlite3_bind_text(update, 2, folded.text, -1, SQLITE_TRANSIENT);
    for (int i = 0; i < NAME_SKELETON_COUNT; i++) {
        sqlite3_bind_int64(update, 3 + i, looks.of[i]);
    }
    return sql_step(update, error);
}

bool tables_index_names(sqlite3 *connection, Error *error) {
    if (sqlite3_table_column_metadata(connection, "main", "accounts", "look_written", NULL, NULL,
                                      NULL, NULL, NULL) != SQLITE_OK) {
        return true;
    }
    sqlite3_stmt *select = sql_prepare(
        connection, error, "SELECT player_id, name FROM accounts WHERE look_written = 0");
    sqlite3_stmt *update = sql_prepare(connection, error,
                                       "UPDATE accounts SET folded_name = ?2, look_written = ?3, "
                                       "look_small = ?4, look_capitals = ?5 WHERE player_id = ?1");
    bool done = select && update &&
                sql_run(connection, error, "PRAGMA cache_size = -%d; BEGIN", INDEXING_CACHE_KIB);
    int status = SQLITE_DONE;
    while (done && (status = sqlite3_step(select)) == SQLITE_ROW) {
        done = index_name(select, update, error);
    }
    done = done && (status == SQLITE_DONE || sql_fail(connection, error));
    sqlite3_finalize(select);
    sqlite3_finalize(update);
    return done && sql_run(connection, error, "COMMIT; PRAGMA cache_size = -%d", USUAL_CACHE_KIB);
}

// --- The age of the logs' rows. ---

static const struct {
    const char *name;
    bool is_in_feed; // and kept as long as the history; the others last as long as the audit log
} LOGS[] = {{"item_changes", true}, {"events", true}, {"audit", false}, {"receipts", false}};

static bool note_epoch(sqlite3 *connection, const char *log, long long epoch_s, Error *error) {
    // The ids of the newest rows are given again once those are deleted, so their epochs go too.
    return sql_run(
        connection, error,
        "DELETE FROM log_epochs WHERE log = %Q AND first_id > (SELECT ifnull(max(id), 0) FROM %s);"
        "INSERT INTO log_epochs SELECT %Q, (SELECT ifnull(max(id), 0) + 1 FROM %s), %lld "
        "WHERE ifnull(abs(%lld - (SELECT epoch_s FROM log_epochs WHERE log = %Q "
        "                         ORDER BY first_id DESC)) > %d, true)",
        log, log, log, log, epoch_s, epoch_s, log, EPOCH_TOLERANCE_S);
}

bool tables_note_epoch(sqlite3 *connection, DatabaseTime now, Error *error) {
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(LOGS); i++) {
        done = note_epoch(connection, LOGS[i].name, now.unix_s - now.uptime_s, error);
    }
    return done;
}

// Only the first rows are looked at, so this is quick whatever the dates say. A date that is still
// to come was wrong, and does not save its row.
static bool prune_log(sqlite3 *connection, const char *log, uint32_t days, DatabaseTime now,
                      int64_t *pruned_id, Error *error) {
    if (days == 0) {
        return true;
    }
    long long age_s = (long long)days * SECONDS_PER_DAY;
    sqlite3_stmt *delete = sql_prepare(
        connection, error,
        "DELETE FROM %s AS entry WHERE id IN (SELECT id FROM %s ORDER BY id LIMIT %d) "
        "AND abs(unix_s - %lld) > %lld "
        "AND unix_s - (SELECT epoch_s FROM log_epochs WHERE log = %Q "
        "              AND first_id <= entry.id ORDER BY first_id DESC) < %lld RETURNING id",
        log, log, DATABASE_PRUNE_ROWS, (long long)now.unix_s, age_s, log, now.uptime_s - age_s);
    if (!delete) {
        return false;
    }
    while (sqlite3_step(delete) == SQLITE_ROW) {
        *pruned_id = MAX_OF(*pruned_id, sqlite3_column_int64(delete, 0));
    }
    return (sqlite3_finalize(delete) == SQLITE_OK || sql_fail(connection, error)) &&
           sql_run(connection, error,
                   "DELETE FROM log_epochs WHERE log = %Q AND first_id < (SELECT max(first_id) "
                   "FROM log_epochs WHERE log = %Q AND first_id <= (SELECT min(id) FROM %s))",
                   log, log, log);
}

bool tables_prune(sqlite3 *connection, Retention retention, DatabaseTime now, bool *more,
                  Error *error) {
    int64_t pruned_from_feed = 0;
    for (size_t i = 0; i < COUNT_OF(LOGS); i++) {
        uint32_t days = LOGS[i].is_in_feed ? retention.history_days : retention.audit_days;
        int64_t pruned_id = 0;
        if (!prune_log(connection, LOGS[i].name, days, now, &pruned_id, error)) {
            return false;
        }
        *more |= pruned_id != 0;
        pruned_from_feed = MAX_OF(pruned_from_feed, LOGS[i].is_in_feed ? pruned_id : 0);
    }
    return sql_run(connection, error,
                   "UPDATE feed_state SET pruned_id = %lld WHERE pruned_id < %lld;"
                   "DELETE FROM feed_runs WHERE last_id < (SELECT pruned_id FROM feed_state) "
                   "AND first_id < (SELECT max(first_id) FROM feed_runs)",
                   (long long)pruned_from_feed, (long long)pruned_from_feed);
}
