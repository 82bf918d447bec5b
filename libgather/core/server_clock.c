#include "libgather/core/server_clock.h"

#include "libgather/core/client_limits.h"

#include <stdlib.h>

void server_clock_start(ServerClock *clock, uint64_t now_us, uint64_t server_us) {
    *clock = (ServerClock){.offset_us = server_us - now_us, .ping_due_us = now_us};
}

void server_clock_hurry(ServerClock *clock) {
    clock->pings = 0;
    clock->ping_due_us = 0;
}

bool server_clock_take_ping(ServerClock *clock, uint64_t now_us) {
    if (now_us < clock->ping_due_us) {
        return false;
    }
    bool early = ++clock->pings < CLOCK_EARLY_PINGS;
    clock->ping_due_us = now_us + (early ? CLOCK_EARLY_PING_US : CLOCK_PING_US);
    return true;
}

void server_clock_receive_pong(ServerClock *clock, uint64_t now_us, uint64_t sent_us,
                               uint64_t server_us) {
    if (sent_us > now_us) {
        return;
    }
    clock->round_trip_us = now_us - sent_us;
    ServerClockSample best = {clock->round_trip_us, server_us + clock->round_trip_us / 2 - now_us};
    // No delay explains it, so one clock has stood still, as ours may while the device sleeps.
    int64_t step_us = llabs((int64_t)(best.offset_us - clock->offset_us));
    if ((uint64_t)step_us > clock->round_trip_us + CLOCK_STEP_MIN_US) {
        clock->sample_count = 0;
    }
    clock->samples[clock->sample_count++ % SERVER_CLOCK_SAMPLES] = best;
    for (uint32_t i = 0; i < MIN_OF(clock->sample_count, SERVER_CLOCK_SAMPLES); i++) {
        if (clock->samples[i].round_trip_us < best.round_trip_us) {
            best = clock->samples[i];
        }
    }
    clock->offset_us = best.offset_us;
}

uint32_t server_clock_ms(const ServerClock *clock, uint64_t local_us) {
    return (uint32_t)((local_us + clock->offset_us) / US_PER_MS);
}

double server_clock_exact_ms(const ServerClock *clock, uint64_t local_us) {
    return (double)(local_us + clock->offset_us) / US_PER_MS;
}

double server_clock_unwrap_ms(const ServerClock *clock, uint64_t local_us, uint32_t time_ms) {
    uint64_t now_ms = (local_us + clock->offset_us) / US_PER_MS;
    return (double)now_ms + (int32_t)(time_ms - (uint32_t)now_ms);
}
