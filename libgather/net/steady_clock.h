// Keeps ENet's clock from stepping. ENet runs on the wall clock, and a step of that would time its
// peer out or stop its resends.
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t offset_ms; // ENet's clock less the monotonic one
} SteadyClock;

SteadyClock steady_clock_start(void);

// Call it before ENet reads the time. That clock is shared with any other ENet in the process, so
// it is set only to undo a step.
void steady_clock_hold(SteadyClock clock);
