// The SQLite engine: one world, in its data folder.
#pragma once

#include "server/os/store/database.h"

// Opens the folder's world, or makes one if the folder has never held any. A database that is
// refused is left untouched, and one that is migrated is backed up first. It borrows the folder.
Database *sqlite_open(DataFolder *folder, FileSet migrations, const Log *log, Error *error);
