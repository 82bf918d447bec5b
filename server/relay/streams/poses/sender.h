// Players as senders of poses: the checks on what they send, and what their viewers are to be sent
// of it. That is a numbered run of frames, and the state of loss and Drawn.
#pragma once

#include "protocol/pose/block.h"
#include "protocol/pose/request.h"
#include "protocol/reach.h"
#include "server/relay/interest/interest.h"
#include "server/relay/status.h"

typedef struct PoseSender PoseSender;

// A sender counts as streaming for this long after each change.
#define STREAMING_US (150 * US_PER_MS)

// What a stream of entries costs, next to that of another sender.
enum {
    WEIGHT_AT_REST = 0,
    WEIGHT_ROOT = 1,
    WEIGHT_POSE = 4,
    WEIGHT_FINGERS = 6
};

// What every burst reads of a sender. Frame numbers go on rising from one player in the slot to the
// next.
typedef struct {
    uint32_t newest;
    uint32_t newest_ms;   // when it was made
    uint8_t recent_count; // of the newest frames, that came together
    uint8_t weight;
    uint8_t valid_count; // of the newest frames; earlier ones have a root or pose since taken back
    uint8_t unacknowledged; // frames since the sender was told which the server has
    uint16_t heard_tag;     // of the newest of those
} SenderSummary;

typedef struct {
    const RelayContext *context;
    const Interest *interest;
    RelayCounters totals;
    PoseSender *by_slot[SLOT_SET_SIZE];
    SenderSummary summaries[SLOT_SET_SIZE];
    Timers timers;
    SlotSet changed;       // whose viewers are yet to be woken
    SlotSet state_changed; // whose viewers are yet to be owed their state
    SlotSet streaming;     // who changed within STREAMING_US
} PoseSenders;

// All that an entry's bytes depend on.
typedef struct {
    uint32_t number;
    uint16_t slot;
    unsigned level;
    unsigned baseline_age; // 0 for none
    unsigned baseline_level;
} EntryChoice;

// `senders` must be zeroed.
void senders_init(PoseSenders *senders, const RelayContext *context, const Interest *interest);
void senders_free(PoseSenders *senders);

void sender_join(PoseSenders *senders, uint16_t slot);
void sender_leave(PoseSenders *senders, uint16_t slot);
void sender_moved(PoseSenders *senders, uint16_t slot, bool jumped);
void sender_prefetch(const PoseSenders *senders, uint16_t slot);
void sender_prefetch_frame(const PoseSenders *senders, uint16_t slot, uint32_t number);

// Takes a body, a loss or a hand pose. Returns whether it is the player's pose from now.
bool sender_receive(PoseSenders *senders, uint16_t slot, const Record *record);

// Drops the player's body at once, for legacy mode.
void sender_stop_body(PoseSenders *senders, uint16_t slot);

// Lets in poses that came too soon, notices silence and lets out what waits, as each falls due.
void senders_update(PoseSenders *senders);

// Both frames must be among the last POSE_HISTORY_FRAMES. The entry is self-contained after all if
// its baseline is so old that the receiver may have dropped it. Returns its size.
size_t sender_write_entry(const PoseSenders *senders, EntryChoice choice,
                          uint8_t bytes[POSE_ENTRY_SIZE_MAX]);

bool sender_had_pose(const PoseSenders *senders, uint16_t slot, uint32_t number);

// The oldest frame, of the last `count`, that came a moment ago and still holds. Else the newest.
uint32_t sender_first_recent(const PoseSenders *senders, uint16_t slot, uint32_t count);

PoseState sender_state(const PoseSenders *senders, uint16_t slot);
bool sender_reach(const PoseSenders *senders, uint16_t slot, Reach *reach);
RelayPlayerStatus sender_status(const PoseSenders *senders, uint16_t slot);
