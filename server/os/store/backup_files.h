// Copies of the database, and the folder of dated ones. These block, and any thread may call them.
#pragma once

#include "server/os/data_folder.h"

// The dated backups that rotate start with this.
#define BACKUP_ROTATING "gatherd"

// Writes what `source` has committed to one file, whole or not at all, while commits go on. It
// replaces nothing but an earlier backup.
bool backup_write(const char *source, const char *path, uint64_t *size, Error *error);

// Names a new file PREFIX-DATE-TIME.db in the folder of backups, which it makes.
bool backup_choose_path(const DataFolder *folder, const char *prefix, char path[PATH_MAX],
                        Error *error);

// Deletes the oldest rotating backups until `kept` are left, one of which is `newest`.
void backup_rotate(const DataFolder *folder, const char *newest, size_t kept);

// When the last rotating backup was made, or 0.
int64_t backup_latest_unix_s(const DataFolder *folder);

// Deletes the halves of backups that a crash left behind. None may be under way.
void backup_remove_partial(const DataFolder *folder);
