// The countdown to a stop, as the players hear it.
#pragma once

#include "base/common.h"

typedef struct Host Host;

// A zeroed one is not running.
typedef struct {
    bool running;
    uint64_t stop_us;
    uint32_t next_mark_s; // the time left at the next announcement; 0 is the stop itself
} Countdown;

// Replaces any that is running.
void countdown_start(Countdown *countdown, Host *host, uint32_t seconds);
void countdown_cancel(Countdown *countdown, Host *host);

// Returns when it next has work.
uint64_t countdown_update(Countdown *countdown, Host *host);

// Rounded up.
uint32_t countdown_left_s(const Countdown *countdown, uint64_t now_us);
