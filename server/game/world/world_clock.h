// The world's own time, in ticks and in milliseconds. It stands still while the server is down,
// and is worked out from the time handed in, so an idle world needs no wake-up to keep it.
#pragma once

#include "server/game/types.h"
#include "server/journal/journal.h"

// The names of its rows in the table of counters.
#define COUNTER_TICK "tick"
#define COUNTER_AGE "age_ms"

typedef struct {
    uint64_t tick;
    uint64_t tick_began_us;
    uint64_t age_us;
    uint64_t stored_tick;
    uint64_t stored_age_us;
} WorldClock;

// Moves the game on to `now_us`.
void world_clock_advance(Game *game, uint64_t now_us);

// When a tick begins: now, for one that has begun, and NEVER_US for NEVER_TICK.
uint64_t world_clock_tick_us(const Game *game, uint64_t tick);

// Call it along with every row that names a time, so that no stored timer grows in a crash.
void world_clock_store(Game *game);

// Stores the time now and then while a timer runs. Returns when it next has work.
uint64_t world_clock_update(Game *game, bool timers_run);

void world_clock_store_counter(Game *game, const char *name, uint64_t value);
