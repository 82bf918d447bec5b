// What makes a database ours, and which release wrote it.
//
// The nth migration takes a database to version n, which is SQLite's user_version.
#pragma once

#include "base/file_set.h"
#include "server/os/store/sql.h"

// "gthr", in the file's header.
#define SCHEMA_APPLICATION_ID 0x67746872

// The files of migrations/.
extern const FileSet embedded_migrations;

// Reads the version, which is 0 for an empty database. Fails on another program's, and on one that
// is past the last migration. It writes nothing.
bool schema_read_version(sqlite3 *database, FileSet migrations, size_t *version, Error *error);

// Runs every migration after `version`, or none.
bool schema_migrate(sqlite3 *database, FileSet migrations, size_t version, Error *error);
