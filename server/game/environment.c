#include "server/game/environment.h"

#include "server/game/game_limits.h"

#include <assert.h>

#define COUNTER_TICK "tick"
#define COUNTER_AGE "age_ms"

void environment_report(const Environment *env, GameEvent event) {
    if (env->observer.happened) {
        env->observer.happened(env->observer.context, &event);
    }
}

void environment_advance(Environment *env, uint64_t now_us) {
    assert(now_us >= env->now_us);
    WorldClock *clock = &env->clock;
    clock->age_us += now_us - env->now_us;
    env->now_us = now_us;

    uint64_t tick_us = env->rules.tick_ms * US_PER_MS;
    uint64_t ticks = (now_us - clock->tick_began_us) / tick_us;
    clock->tick += ticks;
    clock->tick_began_us += ticks * tick_us;
}

uint64_t environment_tick_us(const Environment *env, uint64_t tick) {
    const WorldClock *clock = &env->clock;
    if (tick == NEVER_TICK) {
        return NEVER_US;
    }
    if (tick <= clock->tick) {
        return env->now_us;
    }
    return clock->tick_began_us + (tick - clock->tick) * env->rules.tick_ms * US_PER_MS;
}

void environment_store_clock(Environment *env) {
    WorldClock *clock = &env->clock;
    if (clock->stored_tick == clock->tick && clock->stored_age_us == clock->age_us) {
        return;
    }
    clock->stored_tick = clock->tick;
    clock->stored_age_us = clock->age_us;
    tables_write_counter(env->journal, COUNTER_TICK, clock->tick);
    tables_write_counter(env->journal, COUNTER_AGE, clock->age_us / US_PER_MS);
}

uint64_t environment_keep_clock(Environment *env) {
    const WorldClock *clock = &env->clock;
    uint64_t interval_us = CLOCK_STORE_INTERVAL_MS * US_PER_MS;
    if (clock->age_us - clock->stored_age_us >= interval_us) {
        environment_store_clock(env);
    }
    return env->now_us + interval_us - (clock->age_us - clock->stored_age_us);
}

void environment_restore_clock(Environment *env, RowSource stored) {
    WorldClock *clock = &env->clock;
    clock->tick = clock->stored_tick = tables_read_counter(stored, COUNTER_TICK);
    clock->age_us = clock->stored_age_us = tables_read_counter(stored, COUNTER_AGE) * US_PER_MS;
    clock->tick_began_us = env->now_us;
}
