// Ticks at which resources have something due, soonest first. A timer cannot be cancelled: whoever
// takes one checks that the resource still expects it.
#pragma once

#include "base/memory.h"
#include "server/game/types.h"

typedef struct {
    uint64_t tick;
    uint32_t resource_id;
} TickTimer;

// A binary heap. A zeroed one is empty, and its owner frees `items`.
typedef ARRAY(TickTimer) TickTimers;

void timers_add(TickTimers *timers, TickTimer timer);

// NEVER_TICK if there is none.
uint64_t timers_next_tick(const TickTimers *timers);

TickTimer timers_take_next(TickTimers *timers);
