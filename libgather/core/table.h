// Rows found by id or by index. The table holds pointers; its user owns the rows. A zeroed RowTable
// is empty.
#pragma once

#include "base/map.h"
#include "base/memory.h"

typedef struct {
    uint32_t id;
    void *row;
} TableEntry;

typedef struct {
    ARRAY(TableEntry) entries;
    Map index_by_id;
} RowTable;

void table_free(RowTable *table);

// The id must be new. Returns false if memory ran out.
bool table_add(RowTable *table, uint32_t id, void *row);

// Returns the row, or NULL. The last row takes its index.
void *table_remove(RowTable *table, uint32_t id);

void *table_find(const RowTable *table, uint32_t id);
void *table_at(const RowTable *table, size_t index);
uint32_t table_count(const RowTable *table);

// Copies a row and its strings into one block, for free. `texts` are the addresses of the row's own
// string fields, which are left pointing into the copy. Returns NULL if memory ran out.
void *table_copy_row(void *row, size_t size, const char **const texts[], size_t text_count);
