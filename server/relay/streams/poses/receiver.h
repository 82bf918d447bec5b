// A player as a receiver of poses: whom they get how often, and the entries of each burst.
//
// The near are in every burst and the middle take turns, both in fine detail. A sweep goes round
// everyone else, coarsely. The work is in proportion to what is sent, not to the crowd: a receiver
// only remembers which version it has of each sender, and ranking them, which costs far more than a
// burst does, stands for many bursts.
#pragma once

#include "server/relay/streams/poses/sender.h"
#include "server/relay/streams/stream_kind.h"

enum {
    RANKED_MAX = 48 // the senders that a receiver tells apart by distance
};

typedef struct {
    uint16_t slot;
    EntryVersion sent; // it stands in for the receiver's own, which lies far off in memory
} Ranked;

// What a burst touches lies together, first.
typedef struct {
    uint16_t slot;
    uint16_t sweep_cursor;
    uint32_t near_cursor;
    uint32_t middle_cursor;
    float middle_turns; // owed
    uint64_t poses_delivered;
    const InterestSets *sets;

    uint64_t expires_us; // of the ranking
    uint64_t reorder_us;
    uint32_t lap_us;         // of the sweep; 0 if everyone fits at the full rate and detail
    uint32_t followed_count; // the first of the near
    uint32_t near_count;
    uint32_t middle_count;
    Ranked ranked[POSE_FOLLOWS_MAX + RANKED_MAX]; // the near, then the middle
    SlotSet is_ranked;
    float ranked_within; // a squared distance that held them last time, or 0
    PoseFollow follow;

    uint64_t resend_us;               // or NEVER_US
    SlotSet state_owed;               // whose pose state this player has yet to be sent
    EntryVersion sent[SLOT_SET_SIZE]; // of each sender that it sees
} PoseReceiver;

// Returns whether the receiver is then known to be owed nothing.
bool receiver_fill(PoseReceiver *receiver, PoseSenders *senders, const StreamTurn *turn,
                   Burst *burst);
void receiver_prefetch(const PoseReceiver *receiver, const PoseSenders *senders, int turns_ahead);

// Ends the ranking, so that `sent` is whole.
void receiver_unrank(PoseReceiver *receiver);

// Has the senders ranked again shortly.
void receiver_rank_soon(PoseReceiver *receiver, const PoseSenders *senders);

// The sender has appeared, or jumped, which matters at once if that was close by.
void receiver_notice(PoseReceiver *receiver, const PoseSenders *senders, uint16_t slot);

// The receiver is owed every entry again, but for those that are about to change anyway. Returns
// whether there are any.
bool receiver_owe_all(PoseReceiver *receiver, const PoseSenders *senders);
