// The server's clock as this end knows it. Of the last few round trips it trusts the quickest,
// which has the least room for error.
#pragma once

#include "base/common.h"

enum {
    SERVER_CLOCK_SAMPLES = 8
};

typedef struct {
    uint64_t round_trip_us;
    uint64_t offset_us;
} ServerClockSample;

typedef struct {
    uint64_t offset_us; // to add to our clock; it wraps
    uint64_t round_trip_us;
    uint64_t ping_due_us;
    uint32_t pings;
    uint32_t sample_count;
    ServerClockSample samples[SERVER_CLOCK_SAMPLES];
} ServerClock;

// From the time in `welcome`, which serves until the first pong.
void server_clock_start(ServerClock *clock, uint64_t now_us, uint64_t server_us);

// Pings as often as at the start.
void server_clock_hurry(ServerClock *clock);

// Whether to send a ping now.
bool server_clock_take_ping(ServerClock *clock, uint64_t now_us);

void server_clock_receive_pong(ServerClock *clock, uint64_t now_us, uint64_t sent_us,
                               uint64_t server_us);

// The pose clock at a time of ours.
uint32_t server_clock_ms(const ServerClock *clock, uint64_t local_us);

// The same with its fraction, and without wrapping.
double server_clock_exact_ms(const ServerClock *clock, uint64_t local_us);

// A time on the pose clock that is near `local_us`, in the terms of server_clock_exact_ms.
double server_clock_unwrap_ms(const ServerClock *clock, uint64_t local_us, uint32_t time_ms);
