// What an engine fills in to be a Database. Each function is that of the same name in database.h.
#pragma once

#include "server/os/store/database.h"

typedef struct {
    void (*close)(Database *database);
    bool (*read_table)(Database *database, const Table *table, RowVisitor *visit, void *context,
                       const Log *log, Error *error);
    bool (*query)(const Database *database, Query *query, Error *error);
    bool (*read_log)(const Database *database, const LogQuery *query, LogPage *page, Error *error);
    bool (*read_feed)(const Database *database, FeedQuery query, FeedPage *page, Error *error);
    void (*start)(Database *database); // may be NULL
    DatabaseStatus (*check)(Database *database, Error *error);
    DatabaseStatus (*commit)(Database *database, const Batch *batch, DatabaseTime now,
                             Error *error);
    bool (*prune)(Database *database, Retention retention, DatabaseTime now);

    // NULL in an engine that no two worlds can share.
    bool (*take_ids)(const Database *database, SharedIds kind, uint32_t count, int64_t *first,
                     Error *error);
    bool (*take_message)(const Database *database, WorldMessage *message);
} Engine;

// The first member of an engine's own struct.
struct Database {
    const Engine *engine;
    NoiseKeyPair identity;
    int64_t uptime_at_open_s;
};
