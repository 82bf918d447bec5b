// The migrations, as PostgreSQL runs them.
//
// They are written for SQLite, in SQL that both engines share but for a few words. Each table that
// is a world's own also gets the column `world`, at the front of its key.
#pragma once

#include "base/file_set.h"
#include "base/log.h"
#include "server/os/store/postgres/session.h"

// The first key of an advisory lock. The migrations' functions use those from 10.
enum {
    LOCK_SCHEMA = 1,
    LOCK_EDITING = 2
};

// Begins a transaction in an open session, in which no other world starts or migrates, and brings
// the schema up to date in it. It refuses a newer schema, and an older one while any world runs.
bool schema_begin(Session *session, FileSet migrations, const Log *log, Error *error);
