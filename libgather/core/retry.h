// Whether to connect again after a connection has ended, and when.
#pragma once

#include "base/random.h"

typedef struct {
    Random random;
    uint32_t failures; // since the last connection that got the whole present
} Retry;

// How long to wait, or 0 to give up. `reason` is that of GATHER_EVENT_DISCONNECTED.
uint64_t retry_wait_us(Retry *retry, const char *reason);
