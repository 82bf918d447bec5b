#include "server/journal/memory_store.h"

#include "base/map.h"
#include "base/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Table *table;
    ARRAY(uint8_t *) rows;
    Map by_key;
} Rows;

struct MemoryStore {
    ARRAY(Rows) tables;
    size_t refusals;
};

MemoryStore *memory_store_create(void) {
    return memory_alloc(1, sizeof(MemoryStore));
}

void memory_store_destroy(MemoryStore *store) {
    for (size_t i = 0; i < store->tables.count; i++) {
        Rows *rows = &store->tables.items[i];
        for (size_t row = 0; row < rows->rows.count; row++) {
            free(rows->rows.items[row]);
        }
        free(rows->rows.items);
        map_free(&rows->by_key);
    }
    free(store->tables.items);
    free(store);
}

static Rows *find_rows(const MemoryStore *store, const char *name) {
    for (size_t i = 0; i < store->tables.count; i++) {
        if (strcmp(store->tables.items[i].table->name, name) == 0) {
            return &store->tables.items[i];
        }
    }
    return NULL;
}

static int64_t integer_at(const uint8_t *field) {
    int64_t value;
    memcpy(&value, field, sizeof value);
    return value;
}

static int compare_columns(const Table *table, size_t count, const uint8_t *a, const uint8_t *b) {
    int order = 0;
    for (size_t i = 0; i < count && order == 0; i++) {
        const Column *column = &table->columns[i];
        const uint8_t *left = a + column->offset;
        const uint8_t *right = b + column->offset;
        if (column->type == COLUMN_INTEGER) {
            order = (integer_at(left) > integer_at(right)) - (integer_at(left) < integer_at(right));
        } else if (column->type == COLUMN_TEXT) {
            order = strcmp((const char *)left, (const char *)right);
        } else {
            order = memcmp(left, right, column->size);
        }
    }
    return order;
}

static Buffer key_of(const Table *table, const uint8_t *row) {
    Buffer key = {0};
    for (size_t i = 0; i < table->key_count; i++) {
        const Column *column = &table->columns[i];
        const char *field = (const char *)row + column->offset;
        buffer_append(&key, field, column->type == COLUMN_TEXT ? strlen(field) + 1 : column->size);
    }
    return key;
}

static bool find_row(const Rows *rows, const uint8_t *row, size_t *index) {
    Buffer key = key_of(rows->table, row);
    bool found = key.size > 0 && map_get(&rows->by_key, key.data, key.size, index);
    buffer_free(&key);
    return found;
}

static void set_indexed(Rows *rows, size_t index, bool indexed) {
    Buffer key = key_of(rows->table, rows->rows.items[index]);
    if (key.size > 0 && indexed) {
        map_put(&rows->by_key, key.data, key.size, index);
    } else if (key.size > 0) {
        map_remove(&rows->by_key, key.data, key.size);
    }
    buffer_free(&key);
}

static void put(Rows *rows, const uint8_t *row) {
    size_t index = rows->rows.count;
    if (!find_row(rows, row, &index)) {
        ARRAY_PUSH(&rows->rows, memory_alloc(1, rows->table->row_size));
    }
    memcpy(rows->rows.items[index], row, rows->table->row_size);
    set_indexed(rows, index, true);
}

static void remove_at(Rows *rows, size_t index) {
    uint8_t **items = rows->rows.items;
    set_indexed(rows, index, false);
    free(items[index]);
    size_t last = --rows->rows.count;
    if (rows->table->key_count == 0) {
        memmove(&items[index], &items[index + 1], (last - index) * sizeof *items);
    } else if (index < last) {
        items[index] = items[last];
        set_indexed(rows, index, true);
    }
}

// The change may describe the table with its columns in another order.
static void remove_matching(Rows *rows, const Change *change) {
    size_t index = 0;
    if (change->table == rows->table && change->delete_by == rows->table->key_count) {
        if (find_row(rows, change->row, &index)) {
            remove_at(rows, index);
        }
        return;
    }
    for (index = rows->rows.count; index-- > 0;) {
        if (compare_columns(change->table, change->delete_by, rows->rows.items[index],
                            change->row) == 0) {
            remove_at(rows, index);
        }
    }
}

void memory_store_change(MemoryStore *store, const Change *change) {
    Rows *rows = find_rows(store, change->table->name);
    if (!rows && change->delete_by > 0) {
        return; // and it may describe only a part of the table
    }
    if (!rows) {
        ARRAY_PUSH(&store->tables, (Rows){.table = change->table});
        rows = &store->tables.items[store->tables.count - 1];
    }
    if (change->edit) {
        for (size_t i = 0; i < rows->rows.count; i++) {
            change->edit(rows->rows.items[i], change->row);
        }
    } else if (change->delete_by > 0) {
        remove_matching(rows, change);
    } else {
        put(rows, change->row);
    }
}

void memory_store_apply(MemoryStore *store, const Batch *batch) {
    Change change;
    for (size_t cursor = 0; journal_next_change(batch, &cursor, &change);) {
        memory_store_change(store, &change);
    }
}

void memory_store_commit(MemoryStore *store, Journal *journal) {
    Batch batch;
    if (journal_take(journal, &batch)) {
        memory_store_apply(store, &batch);
        journal->committed = batch.number;
        buffer_free(&batch.changes);
    }
}

static int compare_keys(const void *a, const void *b, void *context) {
    const Table *table = ((const Rows *)context)->table;
    return compare_columns(table, table->key_count, *(uint8_t *const *)a, *(uint8_t *const *)b);
}

static void read_rows(void *source, const Table *table, RowVisitor *visit, void *context) {
    MemoryStore *store = source;
    Rows *rows = find_rows(store, table->name);
    if (!rows || rows->rows.count == 0) {
        return;
    }
    qsort_r(rows->rows.items, rows->rows.count, sizeof *rows->rows.items, compare_keys, rows);
    for (size_t i = 0; i < rows->rows.count; i++) {
        set_indexed(rows, i, true);
        Error error;
        store->refusals += !visit(context, rows->rows.items[i], &error);
    }
}

static int compare_selected(const void *a, const void *b, void *select) {
    return query_compare(select, a, b);
}

static void answer(const Rows *rows, Select *select) {
    size_t row_size = select->table->row_size;
    for (size_t i = 0; i < rows->rows.count; i++) {
        if (query_matches(select, rows->rows.items[i])) {
            buffer_append(&select->rows, rows->rows.items[i], select->only_counts ? 0 : row_size);
            select->count++;
        }
    }
    if (select->rows.size > 0) {
        qsort_r(select->rows.data, (size_t)select->count, row_size, compare_selected, select);
    }
    if (select->limit > 0 && (size_t)select->count > select->limit) {
        select->count = (int64_t)select->limit;
        select->rows.size = select->limit * row_size;
    }
}

void memory_store_query(const MemoryStore *store, Query *query) {
    for (size_t i = 0; i < query->selects.count; i++) {
        const Rows *rows = find_rows(store, query->selects.items[i].table->name);
        if (rows) {
            answer(rows, &query->selects.items[i]);
        }
    }
}

static void query_rows(void *store, Query *query) {
    memory_store_query(store, query);
}

RowSource memory_store_source(MemoryStore *store) {
    return (RowSource){read_rows, store, query_rows};
}

size_t memory_store_count(const MemoryStore *store, const char *table) {
    const Rows *rows = find_rows(store, table);
    return rows ? rows->rows.count : 0;
}

const void *memory_store_row(const MemoryStore *store, const char *table, size_t row) {
    assert(row < memory_store_count(store, table));
    return find_rows(store, table)->rows.items[row];
}

static const uint8_t *field_of(const MemoryStore *store, const char *table, size_t row,
                               const char *name) {
    const Rows *rows = find_rows(store, table);
    assert(rows && row < rows->rows.count);
    for (size_t i = 0; i < rows->table->column_count; i++) {
        if (strcmp(rows->table->columns[i].name, name) == 0) {
            return rows->rows.items[row] + rows->table->columns[i].offset;
        }
    }
    abort();
}

int64_t memory_store_integer(const MemoryStore *store, const char *table, size_t row,
                             const char *column) {
    return integer_at(field_of(store, table, row, column));
}

const char *memory_store_text(const MemoryStore *store, const char *table, size_t row,
                              const char *column) {
    return (const char *)field_of(store, table, row, column);
}

size_t memory_store_refusals(const MemoryStore *store) {
    return store->refusals;
}
