// A player as a receiver of poses: which frames they have, and the entries of each burst.
//
// The work is in proportion to what is sent, not to the crowd. Nothing is queued: for each sender a
// receiver only remembers the last frame that it was sent, and the last that it acknowledged.
#pragma once

#include "server/relay/scheduler/budget.h"
#include "server/relay/streams/poses/entry_cache.h"
#include "server/relay/streams/poses/priority.h"
#include "server/relay/streams/stream_kind.h"

enum {
    BLOCKS_IN_FLIGHT_MAX = 256,
    // A sender who is sent no entries is told this often, in frames, which the server has.
    UNACKNOWLEDGED_MAX = 8
};

// The low 11 bits of a frame's number, a flag, and 4 bits of level. A crowd has a million pairs.
typedef uint16_t FrameRef;

typedef struct {
    FrameRef sent;     // its flag: it must be sent again
    FrameRef baseline; // its flag: there is one
} SenderPair;

typedef struct {
    uint16_t slot;
    FrameRef frame; // with its flag set, ready to be a baseline
} SentEntry;

typedef struct {
    uint16_t first; // in the log
    uint16_t sent_ms;
    uint8_t count;
    bool is_pending;
} SentBlock;

typedef enum {
    RING_NEAR, // everyone, while all fit
    RING_MIDDLE,
    RING_FAR,
    // Those of the middle and the far who need a self-contained entry. A crowd of those would slow
    // the sweep until every baseline was too old, and for good. So they wait for room instead.
    RING_FRESH,
    RING_COUNT
} Ring;

// What a burst touches lies together, first.
typedef struct {
    uint16_t slot;
    bool has_ack; // it waits for the next turn, when the pairs are fetched anyway
    PoseAck ack;
    uint32_t ack_ms;
    uint16_t cursors[RING_COUNT];
    uint16_t oldest_block;
    uint16_t next_block;
    uint16_t timed_block; // the one after the last whose round trip was measured
    uint16_t round_trip_ms;
    uint16_t log_end;
    uint16_t log_size; // a power of two
    uint16_t pair_count;
    uint8_t timeouts; // since the last acknowledgement
    const InterestSets *sets;
    SenderPair *pairs; // by slot
    SentEntry *log;    // a ring of the entries in flight
    uint64_t loss_check_us;
    uint64_t poses_delivered;
    PosePriority priority;
    SlotSet fresh;
    SentBlock blocks[BLOCKS_IN_FLIGHT_MAX];

    // These are poses.c's.
    uint64_t resend_us;
    bool was_link_clear;
    SlotSet unconfirmed; // whose entries may have overtaken their announcements
    SlotSet state_owed;  // whose pose state this player has yet to be sent
} PoseReceiver;

PoseReceiver *receiver_create(uint16_t slot, const InterestSets *sets);
void receiver_destroy(PoseReceiver *receiver);

// The sender has been announced, with their root. Their first entry will be self-contained.
void receiver_meet(PoseReceiver *receiver, const PoseSenders *senders, uint16_t slot);

// Returns whether the sender has an entry that the announcement did not cover, which is now owed.
bool receiver_owe_again(PoseReceiver *receiver, const PoseSenders *senders, uint16_t slot);

// The acknowledgement is a stranger's.
void receiver_hold_ack(PoseReceiver *receiver, PoseAck ack, uint32_t now_ms);

// Returns whether there was one that gave a `delay`.
bool receiver_apply_ack(PoseReceiver *receiver, DelaySample *delay);

// Call it at `loss_check_us`. Returns whether entries were lost that no newer one replaces.
bool receiver_check_losses(PoseReceiver *receiver, const RelayContext *context);

// Returns whether the receiver is then known to be owed nothing.
bool receiver_fill(PoseReceiver *receiver, PoseSenders *senders, EntryCache *cache,
                   const StreamTurn *turn, Burst *burst);
void receiver_prefetch(const PoseReceiver *receiver, int turns_ahead);
