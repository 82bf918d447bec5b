// Whether the pose lane works. It is probed all the time, and used while echoes keep coming.
#pragma once

#include "base/common.h"

typedef struct {
    uint64_t token; // from the last echo, for the next probe
    uint64_t probe_due_us;
    uint64_t open_until_us;
    uint32_t probes;
} Lane;

// A lane that was not agreed is never probed, and so never opens.
void lane_start(Lane *lane, bool agreed, uint64_t now_us);

// Whether to send a probe now.
bool lane_take_probe(Lane *lane, uint64_t now_us);

void lane_receive_echo(Lane *lane, uint64_t now_us, uint64_t token);

bool lane_is_open(const Lane *lane, uint64_t now_us);
