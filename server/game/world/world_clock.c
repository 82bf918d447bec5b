#include "server/game/world/world_clock.h"

#include "base/text.h"
#include "server/game/state.h"

void world_clock_advance(Game *game, uint64_t now_us) {
    WorldClock *clock = &game->clock;
    clock->age_us += now_us - game->now_us;
    game->now_us = now_us;

    uint64_t tick_us = game->rules.tick_ms * US_PER_MS;
    uint64_t ticks = (now_us - clock->tick_began_us) / tick_us;
    clock->tick += ticks;
    clock->tick_began_us += ticks * tick_us;
}

uint64_t world_clock_tick_us(const Game *game, uint64_t tick) {
    const WorldClock *clock = &game->clock;
    if (tick == NEVER_TICK) {
        return NEVER_US;
    }
    if (tick <= clock->tick) {
        return game->now_us;
    }
    return clock->tick_began_us + (tick - clock->tick) * game->rules.tick_ms * US_PER_MS;
}

void world_clock_store_counter(Game *game, const char *name, uint64_t value) {
    CounterRow row = {.value = (int64_t)value};
    text_copy(row.name, sizeof row.name, name);
    journal_put(game->journal, &COUNTERS_TABLE, &row);
}

void world_clock_store(Game *game) {
    WorldClock *clock = &game->clock;
    if (clock->stored_tick == clock->tick && clock->stored_age_us == clock->age_us) {
        return;
    }
    clock->stored_tick = clock->tick;
    clock->stored_age_us = clock->age_us;
    world_clock_store_counter(game, COUNTER_TICK, clock->tick);
    world_clock_store_counter(game, COUNTER_AGE, clock->age_us / US_PER_MS);
}

uint64_t world_clock_update(Game *game, bool timers_run) {
    const WorldClock *clock = &game->clock;
    uint64_t interval_us = CLOCK_STORE_INTERVAL_MS * US_PER_MS;
    if (!timers_run) {
        return NEVER_US;
    }
    if (clock->age_us - clock->stored_age_us >= interval_us) {
        world_clock_store(game);
    }
    return game->now_us + interval_us - (clock->age_us - clock->stored_age_us);
}
