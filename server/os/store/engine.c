// The functions of database.h, each of which hands its call to the engine.
#include "server/os/store/engine.h"

#include <assert.h>

void database_close(Database *database) {
    database->engine->close(database);
}

const NoiseKeyPair *database_identity(const Database *database) {
    return &database->identity;
}

int64_t database_uptime_at_open_s(const Database *database) {
    return database->uptime_at_open_s;
}

bool database_read_table(Database *database, const Table *table, RowVisitor *visit, void *context,
                         const Log *log, Error *error) {
    return database->engine->read_table(database, table, visit, context, log, error);
}

bool database_query(const Database *database, Query *query, Error *error) {
    return database->engine->query(database, query, error);
}

bool database_read_log(const Database *database, const LogQuery *query, LogPage *page,
                       Error *error) {
    return database->engine->read_log(database, query, page, error);
}

bool database_read_feed(const Database *database, FeedQuery query, FeedPage *page, Error *error) {
    return database->engine->read_feed(database, query, page, error);
}

void database_start(Database *database) {
    if (database->engine->start) {
        database->engine->start(database);
    }
}

DatabaseStatus database_check(Database *database, Error *error) {
    return database->engine->check(database, error);
}

DatabaseStatus database_commit(Database *database, const Batch *batch, DatabaseTime now,
                               Error *error) {
    return database->engine->commit(database, batch, now, error);
}

bool database_prune(Database *database, Retention retention, DatabaseTime now) {
    return database->engine->prune(database, retention, now);
}

bool database_take_ids(const Database *database, SharedIds kind, uint32_t count, int64_t *first,
                       Error *error) {
    assert(database->engine->take_ids && count > 0);
    return database->engine->take_ids(database, kind, count, first, error);
}

bool database_take_message(const Database *database, WorldMessage *message) {
    return database->engine->take_message && database->engine->take_message(database, message);
}
