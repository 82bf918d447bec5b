// A player as a receiver of poses: which frames they have, and which are on their way.
//
// Nothing is queued: for each sender a receiver only remembers the last frame that it was sent, and
// the last that it acknowledged.
#pragma once

#include "server/relay/scheduler/budget.h"
#include "server/relay/streams/poses/frame_ref.h"
#include "server/relay/streams/poses/priority.h"

enum {
    BLOCKS_IN_FLIGHT_MAX = 256,
    PAIRS_STEP = 1024, // their count is a multiple of this; small steps leave holes in the heap
    LOG_RUN_MAX = 32
};

typedef struct {
    FrameRef sent;     // its flag: it must be sent again
    FrameRef baseline; // its flag: there is one
} SenderPair;

typedef struct {
    uint16_t slot;
    FrameRef frame; // its flag: once acknowledged, it is to be the baseline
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
    uint16_t log_peak; // the most entries in it of late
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

// Makes room in the log for a block, and says for how many entries. Returns whether an entry is now
// owed because of it.
bool receiver_begin_block(PoseReceiver *receiver, unsigned *room);

// The last `count` entries of the log have been sent as a block. Returns its number.
uint16_t receiver_end_block(PoseReceiver *receiver, uint8_t count, const RelayContext *context);

// Up to LOG_RUN_MAX entries may be written from here on, as if the log were no ring.
static inline SentEntry *receiver_logged_at(const PoseReceiver *receiver, unsigned position) {
    return &receiver->log[position & (receiver->log_size - 1U)];
}

// Adds so many, that were written like that at `log_end`.
static inline void receiver_log_run(PoseReceiver *receiver, unsigned count) {
    unsigned end = (receiver->log_end & (receiver->log_size - 1U)) + count;
    if (end > receiver->log_size) {
        memcpy(receiver->log, receiver->log + receiver->log_size,
               (end - receiver->log_size) * sizeof *receiver->log);
    }
    receiver->log_end += (uint16_t)count;
}

// A hint: the receiver's turn is next.
void receiver_prefetch_log(const PoseReceiver *receiver);
