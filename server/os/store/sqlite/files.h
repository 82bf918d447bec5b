// SQLite files as wholes: what one holds, whether it is complete, copying it and restoring it.
//
// A server's database is in WAL mode, and its newest changes may be in the -wal file beside it.
// Every copy that we write is in rollback mode, and is whole by itself. These calls block, any
// thread may make them, and their paths are absolute unless they say otherwise.
#pragma once

#include "base/file_set.h"
#include "protocol/noise.h"
#include "server/os/data_folder.h"
#include "server/os/store/sqlite/sql.h"

// "gthr", in the file's header.
#define FILES_APPLICATION_ID 0x67746872

// The first version that has the table store_state.
#define FILES_VERSION_WITH_STATE 4

typedef struct {
    size_t version; // of the schema; 0 if it has no tables
    bool is_copy;   // and not a server's own database
    bool needs_wal; // as in store_state
    bool has_key;
    uint8_t secret_key[NOISE_KEY_SIZE];
    int64_t last_player_id;
    int64_t uptime_s;
    int64_t backup_number;
} WorldInfo;

// Opens a world, unless the file is not one or may be incomplete. It changes nothing, nor will
// closing it. This process must not have the file open already.
sqlite3 *files_open_world(const char *name, SqlAccess access, WorldInfo *info, Error *error);

// What the header of the connection's file says.
bool files_is_in_wal_mode(sqlite3 *connection);

// Fails, with the remedy, if the world's version is past the last migration.
bool files_check_version(const WorldInfo *info, FileSet migrations, Error *error);

// Whether a file is a readable backup of the world with this key.
bool files_is_backup_of(const char *path, const NoiseKeyPair *identity, WorldInfo *info);

// Writes what the connection sees to one file, whole or not at all, while commits go on.
bool files_copy(sqlite3 *source, const char *path, int64_t backup_number, Error *error);

// Likewise for the running world with this key. It replaces nothing but an earlier backup.
bool files_back_up(const DataFolder *folder, const NoiseKeyPair *identity, const char *path,
                   int64_t backup_number, Error *error);

// For a copy that is put to use: moves the next player id far past any that the world may have
// given out since the copy was made.
bool files_skip_player_ids(sqlite3 *connection, const WorldInfo *info, Error *error);

// Puts a backup, which is checked and not changed, in the place of the folder's database. A
// relative `backup` that does not exist is looked for in the folder of backups. The database that
// it replaces is kept there as `kept`, which is empty if there was none.
bool files_restore(DataFolder *folder, const char *backup, char kept[PATH_MAX], Error *error);
