#include "libgather/core/lane.h"

#include "libgather/core/limits.h"

void lane_start(Lane *lane, bool agreed, uint64_t now_us) {
    *lane = (Lane){.probe_due_us = agreed ? now_us : NEVER_US};
}

bool lane_take_probe(Lane *lane, uint64_t now_us) {
    if (now_us < lane->probe_due_us) {
        return false;
    }
    bool eager = ++lane->probes < LANE_EARLY_PROBES && !lane_is_open(lane, now_us);
    lane->probe_due_us = now_us + (eager ? LANE_EARLY_PROBE_US : LANE_PROBE_US);
    return true;
}

void lane_receive_echo(Lane *lane, uint64_t now_us, uint64_t token) {
    if (!lane_is_open(lane, now_us)) {
        // The server holds back until its token returns.
        lane->probe_due_us = now_us;
    }
    lane->token = token;
    lane->open_until_us = now_us + LANE_SILENCE_US;
}

bool lane_is_open(const Lane *lane, uint64_t now_us) {
    return now_us < lane->open_until_us;
}
