// Moving a world from SQLite to PostgreSQL.
#pragma once

#include "server/os/store/postgres/database.h"

typedef struct {
    size_t tables;
    uint64_t rows;
    char kept[PATH_MAX]; // where the SQLite file now is
} Imported;

// Copies the folder's world into a database that has none, reads every row back, and commits only
// if all are the same. The SQLite file then moves among the backups, so that nobody plays on in it.
//
// `place` is the name that the world shares with its instances. Its characters' positions are in
// that, so they do not carry over to a world that is added later.
bool import_world(const PostgresDef *def, const char *place, const Log *log, Imported *imported,
                  Error *error);
