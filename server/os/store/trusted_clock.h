// The wall clock, for deciding what is old enough to delete.
//
// A clock that leaps ahead by mistake would have the logs pruned early, and nothing brings them
// back. So a leap ahead is believed only once it has lasted a day, and a step back at once.
#pragma once

#include "base/common.h"

typedef struct {
    int64_t offset_s;   // the wall clock less the monotonic one, as believed
    uint64_t agreed_us; // when the wall clock last agreed with that
} TrustedClock;

TrustedClock trusted_clock_start(uint64_t now_us, int64_t unix_s);

// Takes a reading of both clocks, and returns the Unix time to go by.
int64_t trusted_clock_read(TrustedClock *clock, uint64_t now_us, int64_t unix_s);
