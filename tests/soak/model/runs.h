// Scripts: each commit holds only whole runs of the script below, and nothing of a run that failed.
#pragma once

#include "gather/events.h"
#include "tests/soak/model/books.h"

// Every edition has it. Its calls are `mint` and `doomed`, and each takes a number.
extern const char RUNS_SCRIPT[];

// For each changed row of a commit, in order, and then for its end.
void runs_read(Books *books, const Change *change);
void runs_end_commit(Books *books);

void runs_hear(Books *books, uint32_t player_id, const GatherEvent *event);
