// Puts a backup in the place of the data folder's database.
#pragma once

#include "server/os/data_folder.h"

// The backup is checked first, and is not changed. The database that it replaces moves to the
// folder of backups; `kept` is set to its path there, or is empty if there was none.
bool restore_backup(const DataFolder *folder, const char *backup, char kept[PATH_MAX],
                    Error *error);
