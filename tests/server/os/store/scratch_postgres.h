// A real PostgreSQL for a test program, with a new database for each test.
#pragma once

#include "server/os/store/postgres/session.h"
#include "tests/server/os/store/scratch_store.h"

#include <check.h>

// Runs it around all the tests. Call this before adding other fixtures.
void scratch_postgres_register(TCase *tests);

// Of the test's database.
const char *scratch_postgres_string(void);

// Opens a world in a store that has only its folder, or opens it again. The schema has the pets and
// the deeds, and then `later_migration` if that is not NULL.
bool scratch_postgres_open(ScratchStore *store, const char *world, const char *later_migration);

// These use a connection of the test's own, and must succeed.
void scratch_postgres_run(const char *statements);
int64_t scratch_postgres_integer(const char *query);

// Polls until the query gives other than 0.
void scratch_postgres_await(const char *query);
