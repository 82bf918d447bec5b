#include "server/os/store/sql_text.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

void sql_text_names(Buffer *sql, const Table *table, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_printf(sql, "%s\"%s\"", i > 0 ? ", " : "", table->columns[i].name);
    }
}

void sql_text_pairs(Buffer *sql, const Table *table, size_t first, size_t end, char sign,
                    const char *separator) {
    for (size_t i = first; i < end; i++) {
        buffer_printf(sql, "%s\"%s\" = %c%zu", i > first ? separator : "", table->columns[i].name,
                      sign, i + 1);
    }
}

void sql_text_hex(Buffer *sql, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        buffer_printf(sql, "%02x", ((const uint8_t *)bytes)[i]);
    }
}

// --- Selects. ---

static void append_condition(Buffer *sql, const Table *table, const Condition *condition,
                             Dialect dialect) {
    static const char *const SIGNS[] = {[COMPARE_EQUAL] = "=",
                                        [COMPARE_UNEQUAL] = "<>",
                                        [COMPARE_BELOW] = "<",
                                        [COMPARE_ABOVE] = ">",
                                        [COMPARE_AT_LEAST] = ">="};
    const Column *column = query_column(table, condition->column);
    if (condition->comparison == COMPARE_CONTAINS) {
        buffer_printf(sql, "%s(\"%s\", ", dialect.find, column->name);
        dialect.quote(dialect.context, sql, column, condition->data);
        buffer_append_text(sql, ") > 0");
    } else if (condition->comparison == COMPARE_ONE_OF) {
        const int64_t *choices = condition->data;
        buffer_printf(sql, "\"%s\" IN ", column->name);
        for (size_t i = 0; i < condition->count; i++) {
            buffer_printf(sql, "%c%" PRId64, i > 0 ? ',' : '(', choices[i]);
        }
        buffer_append_text(sql, ")");
    } else if (column->type == COLUMN_INTEGER) {
        buffer_printf(sql, "\"%s\" %s %" PRId64, column->name, SIGNS[condition->comparison],
                      condition->integer);
    } else {
        buffer_printf(sql, "\"%s\" %s ", column->name, SIGNS[condition->comparison]);
        dialect.quote(dialect.context, sql, column, condition->data);
    }
}

static void append_conditions(Buffer *sql, const Table *table, const Condition *conditions,
                              const char *separator, Dialect dialect) {
    for (size_t i = 0; i < QUERY_CONDITIONS_MAX && conditions[i].column; i++) {
        buffer_append_text(sql, i > 0 ? separator : " AND (");
        append_condition(sql, table, &conditions[i], dialect);
    }
    buffer_append_text(sql, conditions[0].column ? ")" : "");
}

static void append_order(Buffer *sql, const Select *select) {
    const char *direction = select->descending ? " DESC" : "";
    buffer_append_text(sql, " ORDER BY ");
    if (select->order_by) {
        buffer_printf(sql, "\"%s\"%s, ", select->order_by, direction);
    }
    for (size_t i = 0; i < MAX_OF(select->table->key_count, 1); i++) {
        buffer_printf(sql, "%s\"%s\"%s", i > 0 ? ", " : "", select->table->columns[i].name,
                      direction);
    }
    if (select->limit > 0) {
        buffer_printf(sql, " LIMIT %zu", select->limit);
    }
}

void sql_text_select(Buffer *sql, const Select *select, const char *scope, Dialect dialect) {
    const Table *table = select->table;
    buffer_append_text(sql, select->only_counts ? "SELECT count(*)" : "SELECT ");
    sql_text_names(sql, table, select->only_counts ? 0 : table->column_count);
    buffer_printf(sql, " FROM \"%s\"", table->name);
    // With no WHERE at all, SQLite counts by whole pages.
    if (scope || select->all[0].column || select->any[0].column) {
        buffer_printf(sql, " WHERE %s", scope ? scope : "true");
        append_conditions(sql, table, select->all, " AND ", dialect);
        append_conditions(sql, table, select->any, " OR ", dialect);
    }
    if (!select->only_counts) {
        append_order(sql, select);
    }
}

// --- Migrations. ---

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

void sql_text_migration(Buffer *sql, const FileImage *file, const char *engine) {
    char own_mark[32];
    text_format(own_mark, sizeof own_mark, "-- %s only:", engine);
    bool is_wanted = true;
    for (const char *line = file->data; *line != '\0';) {
        size_t length = strcspn(line, "\n");
        if (starts_with(line, own_mark) || starts_with(line, "-- Both engines:")) {
            is_wanted = true;
        } else if (starts_with(line, "-- SQLite only:") ||
                   starts_with(line, "-- PostgreSQL only:")) {
            is_wanted = false;
        }
        buffer_printf(sql, "%.*s\n", is_wanted ? (int)length : 0, line);
        line += length + (line[length] == '\n');
    }
}
