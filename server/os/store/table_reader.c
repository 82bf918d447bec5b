#include "server/os/store/table_reader.h"

#include "base/memory.h"
#include "base/text.h"
#include "server/os/limits.h"
#include "server/os/store/table_sql.h"

#include <stdlib.h>
#include <string.h>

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

static void log_bad_row(sqlite3_stmt *select, const Table *table, const char *why, const Log *log) {
    Buffer key = {0};
    for (size_t i = 0; i < table->key_count; i++) {
        const char *value = table->columns[i].type == COLUMN_BLOB
                                ? "(bytes)"
                                : (const char *)sqlite3_column_text(select, (int)i);
        buffer_printf(&key, "%s%s=%.80s", i > 0 ? ", " : "", table->columns[i].name,
                      value ? value : "NULL");
    }
    log_event(log, LOG_LEVEL_WARNING, (LogFields){.event = "badRow"},
              "left out the stored row of %s with %s: %s", table->name, buffer_text(&key), why);
    buffer_free(&key);
}

bool table_read(sqlite3 *database, const Table *table, RowVisitor *visit, void *context,
                const Log *log, Error *error) {
    sqlite3_stmt *select = table_sql_select(database, table, error);
    if (!select) {
        return false;
    }
    uint8_t *row = memory_alloc(1, table->row_size);
    size_t bad_count = 0;
    int status;
    while ((status = sqlite3_step(select)) == SQLITE_ROW) {
        Error why = {"it is not valid"};
        bool taken = read_row(select, table, row, &why) && visit(context, row, &why);
        if (!taken && ++bad_count <= BAD_ROWS_NAMED) {
            log_bad_row(select, table, why.message, log);
        }
    }
    if (bad_count > BAD_ROWS_NAMED) {
        log_event(log, LOG_LEVEL_WARNING, (LogFields){.event = "badRow"},
                  "left out %zu more rows of %s", bad_count - BAD_ROWS_NAMED, table->name);
    }
    bool done = status == SQLITE_DONE || sql_fail(database, error);
    sqlite3_finalize(select);
    free(row);
    return done;
}

bool table_read_log(sqlite3 *database, const LogQuery *query, Buffer *rows, Error *error) {
    sqlite3_stmt *select = table_sql_select_log(database, query, error);
    if (!select) {
        return false;
    }
    uint8_t *row = memory_alloc(1, query->table->row_size);
    int status;
    while ((status = sqlite3_step(select)) == SQLITE_ROW) {
        if (read_row(select, query->table, row, NULL)) {
            buffer_append(rows, row, query->table->row_size);
        }
    }
    bool done = status == SQLITE_DONE || sql_fail(database, error);
    sqlite3_finalize(select);
    free(row);
    return done;
}
