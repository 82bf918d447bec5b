#include "server/os/store/table_sql.h"

static void append_names(Buffer *sql, const Table *table, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_printf(sql, "%s\"%s\"", i > 0 ? ", " : "", table->columns[i].name);
    }
}

// Appends `"name" = ?n` for the columns from `first` up to `end`.
static void append_pairs(Buffer *sql, const Table *table, size_t first, size_t end,
                         const char *separator) {
    for (size_t i = first; i < end; i++) {
        buffer_printf(sql, "%s\"%s\" = ?%zu", i > first ? separator : "", table->columns[i].name,
                      i + 1);
    }
}

static Buffer start_select(const Table *table) {
    Buffer sql = {0};
    buffer_append_text(&sql, "SELECT ");
    append_names(&sql, table, table->column_count);
    buffer_printf(&sql, " FROM \"%s\"", table->name);
    return sql;
}

static sqlite3_stmt *finish(sqlite3 *database, Buffer *sql, Error *error) {
    sqlite3_stmt *statement = sql_prepare(database, buffer_text(sql), error);
    buffer_free(sql);
    return statement;
}

sqlite3_stmt *table_sql_select(sqlite3 *database, const Table *table, Error *error) {
    Buffer sql = start_select(table);
    buffer_append_text(&sql, " ORDER BY ");
    append_names(&sql, table, table->key_count);
    return finish(database, &sql, error);
}

sqlite3_stmt *table_sql_select_log(sqlite3 *database, const LogQuery *query, Error *error) {
    Buffer sql = start_select(query->table);
    const char *other = query->other_player_column;
    if (query->player_id == 0) {
        buffer_append_text(&sql, " WHERE true");
    } else if (other) {
        // The last term lets SQLite use an index that leaves out the zeros.
        buffer_printf(&sql, " WHERE (player_id = ?1 OR (\"%s\" = ?1 AND \"%s\" <> 0))", other,
                      other);
    } else {
        buffer_append_text(&sql, " WHERE player_id = ?1");
    }
    if (query->text_column) {
        buffer_printf(&sql, " AND \"%s\" = ?2", query->text_column);
    }
    buffer_append_text(&sql, " ORDER BY rowid DESC LIMIT ?3");

    sqlite3_stmt *select = finish(database, &sql, error);
    if (select) {
        sqlite3_bind_int64(select, 1, query->player_id);
        sqlite3_bind_text(select, 2, query->text, -1, SQLITE_STATIC);
        sqlite3_bind_int64(select, 3, (sqlite3_int64)query->limit);
    }
    return select;
}

// Not REPLACE, which would also delete any other row that clashes with this one.
static void append_put(Buffer *sql, const Table *table) {
    buffer_printf(sql, "INSERT INTO \"%s\" (", table->name);
    append_names(sql, table, table->column_count);
    buffer_append_text(sql, ") VALUES (?");
    for (size_t i = 1; i < table->column_count; i++) {
        buffer_append_text(sql, ", ?");
    }
    buffer_append_text(sql, ")");
    if (table->key_count == 0) {
        return;
    }
    buffer_append_text(sql, " ON CONFLICT (");
    append_names(sql, table, table->key_count);
    bool has_values = table->column_count > table->key_count;
    buffer_append_text(sql, has_values ? ") DO UPDATE SET " : ") DO NOTHING");
    append_pairs(sql, table, table->key_count, table->column_count, ", ");
}

sqlite3_stmt *table_sql_change(sqlite3 *database, const Table *table, size_t delete_by,
                               Error *error) {
    Buffer sql = {0};
    if (delete_by == 0) {
        append_put(&sql, table);
    } else {
        buffer_printf(&sql, "DELETE FROM \"%s\" WHERE ", table->name);
        append_pairs(&sql, table, 0, delete_by, " AND ");
    }
    return finish(database, &sql, error);
}
