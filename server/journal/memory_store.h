// A disk in memory: it takes the journal's batches, and gives the rows back as the real store does.
#pragma once

#include "server/journal/query.h"

typedef struct MemoryStore MemoryStore;

MemoryStore *memory_store_create(void);
void memory_store_destroy(MemoryStore *store);

void memory_store_change(MemoryStore *store, const Change *change);
void memory_store_apply(MemoryStore *store, const Batch *batch);

// Takes, applies and confirms whatever the journal holds.
void memory_store_commit(MemoryStore *store, Journal *journal);

RowSource memory_store_source(MemoryStore *store);
void memory_store_query(const MemoryStore *store, Query *query);

// These read rows by the names in the schema. Logs keep their order; other tables have none.
size_t memory_store_count(const MemoryStore *store, const char *table);
const void *memory_store_row(const MemoryStore *store, const char *table, size_t row);
int64_t memory_store_integer(const MemoryStore *store, const char *table, size_t row,
                             const char *column);
const char *memory_store_text(const MemoryStore *store, const char *table, size_t row,
                              const char *column);

// How many rows visitors have refused.
size_t memory_store_refusals(const MemoryStore *store);
