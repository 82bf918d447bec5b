// The store in simulated time: commits and queries take a while, and can fail.
#pragma once

#include "server/host/host.h"
#include "server/journal/memory_store.h"

typedef struct {
    QueryDone *done;
    void *request;
    uint64_t due_us;
} SimQuery;

typedef struct {
    MemoryStore *store;
    uint64_t commit_us;
    uint64_t query_us;
    bool failing;
    bool is_unreadable;
    ARRAY(SimQuery) queries;
    Batch batch; // under way, if its number is not 0
    uint64_t due_us;
    // If set, this sees each batch as it reaches the disk.
    void (*watch)(void *watcher, const Batch *batch);
    void *watcher;
} SimDisk;

// It reads at once and answers later, so the answer is as stale as it may be.
void sim_disk_query(SimDisk *disk, Query *query, SimQuery answer);

// Answers the queries and finishes the commit that are due, and starts the next. Returns when it
// next has work.
uint64_t sim_disk_update(SimDisk *disk, Host *host, uint64_t now_us);

// The server has crashed. A commit that was under way may have landed all the same.
void sim_disk_interrupt(SimDisk *disk, bool lands);
