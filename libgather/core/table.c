#include "libgather/core/table.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void table_free(RowTable *table) {
    free(table->entries.items);
    map_free(&table->index_by_id);
    *table = (RowTable){0};
}

bool table_add(RowTable *table, uint32_t id, void *row) {
    assert(row && !table_find(table, id));
    size_t index = table->entries.count;
    if (!ARRAY_TRY_RESERVE(&table->entries, index + 1) ||
        !map_try_put(&table->index_by_id, &id, sizeof id, index)) {
        return false;
    }
    table->entries.items[table->entries.count++] = (TableEntry){id, row};
    return true;
}

void *table_remove(RowTable *table, uint32_t id) {
    size_t index;
    if (!map_get(&table->index_by_id, &id, sizeof id, &index)) {
        return NULL;
    }
    map_remove(&table->index_by_id, &id, sizeof id);
    void *row = table->entries.items[index].row;
    TableEntry last = table->entries.items[--table->entries.count];
    if (last.id != id) {
        table->entries.items[index] = last;
        // The map has just lost a key, so it has no need to grow and cannot fail.
        map_try_put(&table->index_by_id, &last.id, sizeof last.id, index);
    }
    return row;
}

void *table_find(const RowTable *table, uint32_t id) {
    size_t index;
    return map_get(&table->index_by_id, &id, sizeof id, &index) ? table_at(table, index) : NULL;
}

void *table_at(const RowTable *table, size_t index) {
    return index < table->entries.count ? table->entries.items[index].row : NULL;
}

uint32_t table_count(const RowTable *table) {
    return (uint32_t)table->entries.count;
}

void *table_copy_row(void *row, size_t size, const char **const texts[], size_t text_count) {
    size_t total = size;
    for (size_t i = 0; i < text_count; i++) {
        total += strlen(*texts[i]) + 1;
    }
    char *block = malloc(total);
    if (!block) {
        return NULL;
    }
    char *next = block + size;
    for (size_t i = 0; i < text_count; i++) {
        size_t text_size = strlen(*texts[i]) + 1;
        *texts[i] = memcpy(next, *texts[i], text_size);
        next += text_size;
    }
    return memcpy(block, row, size);
}
