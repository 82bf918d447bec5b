// The PostgreSQL engine: one world of the many that may share a database.
#pragma once

#include "server/os/store/database.h"

// The database borrows what it points to.
typedef struct {
    const char *connection_string;
    const char *world;
    DataFolder *folder;
    FileSet migrations;
    // Called on another thread when database_take_message has something. It may be NULL.
    void (*wake)(void *context);
    void *context;
} PostgresDef;

// Starts the world, whose earlier process is fenced, or makes it if the folder has never held any.
// It refuses while another process runs under that name. Closing lets go of all that it holds.
Database *postgres_open(const PostgresDef *def, const Log *log, Error *error);
