#include "server/journal/query.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void query_free(Query *query) {
    for (size_t i = 0; i < query->selects.count; i++) {
        buffer_free(&query->selects.items[i].rows);
    }
    free(query->selects.items);
    *query = (Query){0};
}

const Column *query_column(const Table *table, const char *name) {
    size_t i = 0;
    while (strcmp(table->columns[i].name, name) != 0) {
        i++;
        assert(i < table->column_count);
    }
    return &table->columns[i];
}

size_t query_data_size(const Table *table, const Condition *condition) {
    const Column *column = query_column(table, condition->column);
    if (column->type == COLUMN_INTEGER) {
        return condition->count * sizeof(int64_t);
    }
    return column->type == COLUMN_TEXT ? strlen(condition->data) + 1 : column->size;
}

size_t select_row_count(const Select *select) {
    return select->rows.size / select->table->row_size;
}

void *select_row(const Select *select, size_t index) {
    assert(index < select_row_count(select));
    return select->rows.data + index * select->table->row_size;
}

static const void *member_of(const void *row, const Column *column) {
    return (const char *)row + column->offset;
}

static int compare_values(const Column *column, const void *a, const void *b) {
    if (column->type == COLUMN_INTEGER) {
        int64_t left = *(const int64_t *)a;
        int64_t right = *(const int64_t *)b;
        return (left > right) - (left < right);
    }
    return column->type == COLUMN_TEXT ? strcmp(a, b) : memcmp(a, b, column->size);
}

static bool meets(const Table *table, const Condition *condition, const void *row) {
    const Column *column = query_column(table, condition->column);
    const void *member = member_of(row, column);
    if (condition->comparison == COMPARE_CONTAINS) {
        return strstr(member, condition->data) != NULL;
    }
    if (condition->comparison == COMPARE_ONE_OF) {
        const int64_t *choices = condition->data;
        size_t i = 0;
        while (i < condition->count && choices[i] != *(const int64_t *)member) {
            i++;
        }
        return i < condition->count;
    }
    int order = compare_values(
        column, member, column->type == COLUMN_INTEGER ? &condition->integer : condition->data);
    const bool outcomes[] = {[COMPARE_EQUAL] = order == 0,
                             [COMPARE_UNEQUAL] = order != 0,
                             [COMPARE_BELOW] = order<0, [COMPARE_ABOVE] = order> 0,
                             [COMPARE_AT_LEAST] = order >= 0};
    return outcomes[condition->comparison];
}

bool query_matches(const Select *select, const void *row) {
    for (size_t i = 0; i < QUERY_CONDITIONS_MAX && select->all[i].column; i++) {
        if (!meets(select->table, &select->all[i], row)) {
            return false;
        }
    }
    for (size_t i = 0; i < QUERY_CONDITIONS_MAX && select->any[i].column; i++) {
        if (meets(select->table, &select->any[i], row)) {
            return true;
        }
    }
    return !select->any[0].column;
}

static int compare_rows(const Column *column, const void *a, const void *b) {
    return compare_values(column, member_of(a, column), member_of(b, column));
}

int query_compare(const Select *select, const void *a, const void *b) {
    const Table *table = select->table;
    int order = select->order_by ? compare_rows(query_column(table, select->order_by), a, b) : 0;
    for (size_t i = 0; order == 0 && i < MAX_OF(table->key_count, 1); i++) {
        order = compare_rows(&table->columns[i], a, b);
    }
    return select->descending ? -order : order;
}
