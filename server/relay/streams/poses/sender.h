// Players as senders of poses: the checks on what they send, and what their viewers are to be sent
// of it. That is an entry, with the root and the newest pose, and the state of loss and Drawn.
#pragma once

#include "protocol/pose/body.h"
#include "protocol/pose/entry.h"
#include "protocol/pose/request.h"
#include "protocol/reach.h"
#include "server/relay/interest/interest.h"
#include "server/relay/status.h"

typedef struct PoseSender PoseSender;

// The high byte counts a sender's poses, and the low byte all else that calls for an entry.
typedef uint16_t EntryVersion;

// A record, encoded once for every receiver. An odd number of cache lines spreads them over the
// cache's sets.
typedef struct {
    uint8_t bytes[5 * 64];
} EncodedEntry;

// What a sender's coarse entry was made from, and when.
typedef struct {
    EntryVersion version;
    uint16_t made_ms;
} CoarseOrigin;

// What every burst reads of every sender lies in flat arrays, by slot.
typedef struct {
    const RelayContext *context;
    const Interest *interest;
    RelayCounters totals;
    PoseSender *by_slot[SLOT_SET_SIZE];
    Timers timers;
    SlotSet changed;       // whose viewers are yet to be woken
    SlotSet state_changed; // whose viewers are yet to be owed their state
    SlotSet posed;         // who have sent a pose since their viewers were last woken
    SlotSet streaming;     // who changed a moment ago

    EntryVersion versions[SLOT_SET_SIZE];
    uint8_t planned_sizes[SLOT_SET_SIZE][POSE_DETAIL_COUNT]; // about what each entry takes
    uint8_t entry_sizes[POSE_DETAIL_COUNT][SLOT_SET_SIZE];   // 0 until it is encoded
    CoarseOrigin coarse_origins[SLOT_SET_SIZE];
    uint64_t entries_expire_us;
    EncodedEntry (*entries)[SLOT_SET_SIZE]; // for each detail
} PoseSenders;

// `senders` must be zeroed.
void senders_init(PoseSenders *senders, const RelayContext *context, const Interest *interest);
void senders_free(PoseSenders *senders);

void sender_join(PoseSenders *senders, uint16_t slot);
void sender_leave(PoseSenders *senders, uint16_t slot);
void sender_moved(PoseSenders *senders, uint16_t slot, bool jumped);
void sender_prefetch(const PoseSenders *senders, uint16_t slot);

// Takes a body, a loss or a hand pose. Returns whether it is the player's pose from now.
bool sender_receive(PoseSenders *senders, uint16_t slot, const Record *record);

// Drops the player's body at once, for legacy mode.
void sender_stop_body(PoseSenders *senders, uint16_t slot);

// Lets in poses that came too soon, repeats entries, notices silence and lets out state, as each
// falls due.
void senders_update(PoseSenders *senders);

// Encodes the entry, and returns its size. A change empties the fine one, but the coarse one is
// costly, and stands until someone needs a newer.
size_t sender_encode(PoseSenders *senders, uint16_t slot, PoseDetail detail);

PoseState sender_state(const PoseSenders *senders, uint16_t slot);
bool sender_reach(const PoseSenders *senders, uint16_t slot, Reach *reach);
RelayPlayerStatus sender_status(const PoseSenders *senders, uint16_t slot);
