// Shares a receiver's budget among its senders, by how large their errors would look.
//
// While all fit, all come at the full rate. Otherwise they fall in three rings: the near come at
// the full rate, the far with one of the sweeps, and the middle with a faster one. Accuracy follows
// distance, and is given up only to keep the far up with the slowest sweep. Ranking the senders
// costs far more than a burst does, so the result stands for many bursts.
#pragma once

#include "server/relay/streams/poses/sweep.h"

enum {
    RANKED_MAX = 48, // the senders that a receiver tells apart by distance
    FINE_LEVEL = 1,  // within 3 mm
    CLOSE_LEVEL_MAX = 4
};

// How large entries turn out, next to what the model of their sizes says.
typedef struct {
    float factor;
    float modelled; // the bytes to a unit of weight that the last ranking reckoned with
    uint32_t bytes; // sent since
    uint32_t weight;
} SizeEstimate;

// A zeroed one is due to be ranked.
typedef struct {
    uint64_t expires_us;
    uint64_t reorder_us;
    bool has_rings;       // or else all fit
    uint32_t far_rate;    // of their sweep
    uint32_t coarsening;  // levels to add for those who are not near
    uint32_t close_level; // of the near who are close by, while there are rings
    SizeEstimate near_sizes;
    SizeEstimate swept_sizes;
    uint32_t followed_count; // the first of the ranked
    uint32_t near_count;     // with them
    uint32_t ranked_count;
    float ranked_within; // a squared distance that held the ranked last time, or 0
    uint16_t ranked[POSE_FOLLOWS_MAX + RANKED_MAX];

    SlotSet near;
    SlotSet middle; // a sender in both counts as near
    PoseFollow follow;
} PosePriority;

// Renews as much as is due. `bytes_per_s` is what the receiver has for entries.
void priority_update(PosePriority *priority, const PoseSenders *senders, uint16_t receiver,
                     float bytes_per_s);

// Has the senders ranked again by this time.
void priority_expire(PosePriority *priority, uint64_t due_us);

// The sender has appeared, or jumped, which matters at once if that was close by.
void priority_notice(PosePriority *priority, const PoseSenders *senders, uint16_t receiver,
                     uint16_t sender);

void priority_follow(PosePriority *priority, const PoseFollow *follow, uint64_t now_us);

// Those who are followed come as if they stood next to the receiver.
static inline bool priority_is_followed(const PosePriority *priority, uint16_t slot) {
    for (uint32_t i = 0; i < priority->followed_count; i++) {
        if (priority->ranked[i] == slot) {
            return true;
        }
    }
    return false;
}

// The level of someone near, from the one that their distance calls for. In a throng all who are
// close by come at one fine level, so that their viewers share entries.
static inline unsigned priority_near_level(const PosePriority *priority, unsigned level,
                                           bool is_followed) {
    if (priority->has_rings && level <= CLOSE_LEVEL_MAX) {
        return priority->close_level;
    }
    return is_followed ? MIN_OF(level, FINE_LEVEL) : level;
}

static inline unsigned priority_middle_rate(unsigned far_rate) {
    return MIN_OF(far_rate + 2, SWEEP_RATES - 1U);
}

static inline unsigned priority_coarsen(unsigned level, unsigned coarsening) {
    return MIN_OF(level + coarsening, POSE_LEVEL_MAX);
}
