// The database as the loop sees it: read once at start-up, and from then on never waited for.
#pragma once

#include "server/host/host.h"
#include "server/os/data_folder.h"

#include <uv.h>

typedef struct Store Store;

// It borrows the folder and the settings, and wakes `loop` when store_update has work.
Store *store_open(uv_loop_t *loop, DataFolder *folder, const Settings *settings, Log log,
                  Error *error);

// It must be idle. Run the loop once more afterwards, which frees it.
void store_close(Store *store);

// For host_create.
NoiseKeyPair store_identity(const Store *store);
RowSource store_rows(Store *store);

// Ends the reading, and starts the writer. It fails if a whole table could not be read, since to
// play on would then overwrite what is in it.
bool store_start(Store *store, Error *error);

// Tells the host how its batch has fared, and answers the queries and backups that have ended.
void store_update(Store *store, Host *host, uint64_t now_us);

// Hands the host's next batch to the writer, if there is one.
void store_commit(Store *store, Host *host);

// Why nothing can ever be saved again, or NULL. The server must then stop: what it holds in memory
// is ahead of the disk, and a new start reads back all that anyone was told.
const char *store_failure(const Store *store);

// Whether no query or backup is under way.
bool store_is_idle(const Store *store);

// As in Services.
void store_backup(Store *store, const char *path, BackupDone *done, void *request);
void store_query(Store *store, Query *query, QueryDone *done, void *request);
void store_read_log(Store *store, const LogQuery *query, LogRead *done, void *request);
void store_read_feed(Store *store, FeedQuery query, FeedRead *done, void *request);
void store_take_ids(Store *store, SharedIds kind, uint32_t count, IdsTaken *done, void *request);
void store_add_figures(const Store *store, ProcessFigures *figures);
