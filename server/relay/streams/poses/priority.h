// Shares a receiver's budget among its senders, by how large their errors would look.
//
// While all fit, all come at the full rate. Otherwise they fall in three rings: the near come at
// the full rate, the far once in each lap of a sweep, and the middle twice. Accuracy follows
// distance, and is given up only to keep the far from slowing below FAR_HZ_MIN. Ranking the senders
// costs far more than a burst does, so the result stands for many bursts.
#pragma once

#include "server/relay/streams/poses/sender.h"

enum {
    RANKED_MAX = 48 // the senders that a receiver tells apart by distance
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
    uint32_t lap_us;     // of the far; 0 while all fit
    uint32_t coarsening; // levels to add for those who are not near
    SizeEstimate near_sizes;
    SizeEstimate swept_sizes;
    SlotSet near;
    SlotSet middle; // a sender in both counts as near

    uint32_t followed_count; // the first of the ranked
    uint32_t near_count;     // with them
    uint32_t ranked_count;
    float ranked_within; // a squared distance that held the ranked last time, or 0
    uint16_t ranked[POSE_FOLLOWS_MAX + RANKED_MAX];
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

static inline unsigned priority_coarsen(unsigned level, unsigned coarsening) {
    return MIN_OF(level + coarsening, POSE_LEVEL_MAX);
}
