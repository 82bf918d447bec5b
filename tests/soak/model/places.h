// A character is in one place. This goes by what the worlds read, write and have in memory, and
// not by the holds, which are what it tests.
#pragma once

#include "tests/sim/cluster.h"
#include "tests/soak/model/books.h"

// A zeroed one, with its books, knows of nobody.
typedef struct {
    Books *books;
    Map loaders; // by player: the process that last read their character
} Places;

void places_free(Places *places);

// For SimDatabase. A batch is also shown to the books.
void places_watch_select(void *places, const SimSession *session, const Select *select);
void places_watch_batch(void *watcher, const SimSession *session, const Batch *batch);

// No two worlds that can still commit have the same player.
void places_check_memory(const Places *places, const SimCluster *cluster);

// No two accounts have one key, or names that look alike.
void places_check_accounts(const Places *places, const SimCluster *cluster);
