// Opens the data folder's database for the server: made if need be, checked, and up to date.
#pragma once

#include "base/log.h"
#include "protocol/noise.h"
#include "server/os/data_folder.h"
#include "server/os/store/schema.h"

// A database that is refused is left untouched. One that is migrated is backed up first.
sqlite3 *database_open(const DataFolder *folder, FileSet migrations, const Log *log, Error *error);

// Reads the server's key, which is made on first use.
bool database_read_identity(sqlite3 *database, NoiseKeyPair *identity, Error *error);
