// A limit on how often something happens, with room for a burst.
#pragma once

#include "base/common.h"

typedef struct {
    uint64_t interval_us; // the sustained time between events
    uint32_t burst;       // how many may come at once after a pause
} RateLimit;

// A zeroed one has its whole burst.
typedef struct {
    uint64_t paid_until_us;
} Rate;

// Counts one event, unless it would pass the limit.
bool rate_allow(Rate *rate, RateLimit limit, uint64_t now_us);

// The earliest time at which rate_allow will say yes.
uint64_t rate_ready_us(const Rate *rate, RateLimit limit);

// For events whose costs differ. A cost is the time that the event takes to pay off.
void rate_charge(Rate *rate, uint64_t cost_us, uint64_t now_us);

// The earliest time at which no more than `credit_us` is owed.
uint64_t rate_within_credit_us(const Rate *rate, uint64_t credit_us);
