// Emptying a world, as before an upgrade. While it drains, no other sends players here, and whoever
// logs in is sent on. One who cannot be moved plays on, and is tried again later.
#pragma once

#include "protocol/slot_set.h"
#include "server/host/worlds/travel.h"

enum {
    DRAIN_JOURNEYS_MAX = 32, // at once, so that a crowd does not arrive in one turn
    DRAIN_RETRY_S = 30
};

// A zeroed one is not draining.
typedef struct {
    bool is_on;
    WorldName world; // to send them to; empty for any
    uint32_t under_way;
    uint32_t moved;
    Error failure; // the last
    SlotSet tried; // since `retry_us` was set
    uint64_t retry_us;
    bool is_busy; // some have not been tried, or have not yet arrived
} Drain;

void drain_start(Drain *drain, const char *world, uint64_t now_us);

// A player has joined at the slot. One who has just come back is not sent off again at once.
void drain_note_arrival(Drain *drain, uint16_t slot, bool has_come_back);

// Returns when it next has work.
uint64_t drain_update(Drain *drain, Host *host);
