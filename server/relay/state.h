// What the relay's modules share. Nothing outside this folder includes it.
//
// A pose goes through them in this order: intake checks it, feed makes it the sender's entry, and
// selection puts it in the batches of those whom sight lets see it, as their plans direct. Delivery
// sends those batches, within each receiver's budget.
#pragma once

#include "base/map.h"
#include "protocol/pose/body.h"
#include "protocol/pose/request.h"
#include "protocol/seal.h"
#include "server/relay/budget.h"
#include "server/relay/grid.h"
#include "server/relay/limits.h"
#include "server/relay/load.h"
#include "server/relay/relay.h"
#include "server/relay/schedule.h"

typedef enum {
    POSE_KIND_NONE,
    POSE_KIND_BODY,
    POSE_KIND_HANDS
} PoseKind;

typedef struct {
    PoseKind kind;
    uint32_t sequence;
    uint32_t time_ms;
    uint32_t size;
    uint8_t bytes[POSE_PACKED_SIZE_MAX];
} StoredPose;

// What the checks remember of a sender's bodies, or of their hand poses.
typedef struct {
    bool has_begun;
    uint32_t sequence;
    uint32_t time_ms; // of the last that passed the rate check
    Rate rate;
} PoseOrder;

typedef struct {
    PoseOrder bodies;
    PoseOrder hands;
    PoseRefusal last_refusal;
    uint64_t last_refusal_us;
    PoseKind held_kind;
} Intake;

typedef enum {
    BODY_NEVER_SENT,
    BODY_TRACKED,
    BODY_SILENT,
    BODY_WITHDRAWN // the sender said that it is lost
} BodyStatus;

// A player as a sender.
typedef struct {
    uint16_t yaw;
    uint64_t moved_us;
    uint64_t pose_us;
    uint64_t body_us;
    uint64_t repeat_us; // while `repeats_left`
    uint32_t repeats_left;
    bool is_unsent; // a pose or state has come since the relay last sent anything

    BodyStatus body;
    uint32_t body_sequence;
    bool has_hands;
    bool drawn;
    bool hands_active;
    uint32_t hands_sequence; // of the pose that last changed those
    bool is_state_unpublished;
    Rate state_rate;

    StoredPose pose;
} Feed;

// Being in range is mutual. Seeing follows it, once the announcement is made.
typedef struct {
    uint32_t in_range_count;
    uint32_t sees_count;
    uint64_t surveyed_us;
    uint64_t resend_us; // or NEVER_US
    SlotSet sees;
    SlotSet seen_by;
    SlotSet in_range;
    SlotSet state_owed; // whose pose state this player has yet to be sent
} Sight;

// A sender's version: the high byte counts poses, and the low byte all else that calls for an
// entry.
typedef uint16_t Version;

typedef struct {
    uint16_t slot;
    Version sent; // it stands in for the receiver's own, which lies far off in memory
} Ranked;

// Whom a receiver gets how often. The near are in every batch and the middle take turns, both in
// fine detail. A sweep goes round everyone else, coarsely.
typedef struct {
    uint64_t expires_us;
    uint64_t reorder_us;
    uint32_t lap_us;         // of the sweep; 0 if everyone fits at the full rate and detail
    uint32_t followed_count; // the first of the near
    uint32_t near_count;
    uint32_t middle_count;
    Ranked ranked[POSE_FOLLOWS_MAX + RANKED_MAX]; // the near, then the middle
    SlotSet is_ranked;
    float ranked_within; // a squared distance that held them last time, or 0
    PoseFollow follow;
} Plan;

// A player as a receiver.
typedef struct {
    uint64_t last_us;
    float credit_bytes;
    float middle_turns; // owed
    uint32_t near_cursor;
    uint32_t middle_cursor;
    uint16_t sweep_cursor;
} Delivery;

// What a pose touches lies together, and so does what a batch touches.
typedef struct {
    uint16_t slot;
    uint32_t player_id;
    Intake intake;
    Feed feed;
    RelayCounters counters;
    Budget budget;
    Delivery delivery;
    Plan plan;
    Sight sight;
    StoredPose held;             // the newest that came too soon, until it is in time or outdone
    Version sent[SLOT_SET_SIZE]; // of each sender that it sees
} Player;

// Entries are copied in whole pieces of this size, which may run over their end.
#define ENTRY_PIECE_SIZE 64

// A record, encoded once for every receiver. An odd number of cache lines spreads them over the
// sets.
typedef struct {
    uint8_t bytes[5 * ENTRY_PIECE_SIZE];
} Entry;

// What a sender's coarse entry was made from, and when.
typedef struct {
    Version version;
    uint16_t made_ms;
} CoarseOrigin;

// What every batch reads of every sender lies in flat arrays, by slot.
struct Relay {
    RelayRules rules;
    RelaySink sink;
    uint64_t now_us;
    uint32_t player_count;
    uint16_t slot_span; // every player's slot is below it
    RelayCounters counters;
    Load load;
    Player *players[SLOT_SET_SIZE];
    Map slots_by_player;
    uint8_t generations[SLOT_SET_SIZE];
    Grid grid;

    SlotSet changed;   // senders whose viewers are yet to be woken
    SlotSet streaming; // senders that changed a moment ago
    SlotSet asleep;    // receivers who are owed nothing

    Schedule upkeeps;
    Schedule surveys;
    Schedule news;
    Schedule batches;

    uint16_t viewer_counts[SLOT_SET_SIZE];
    Version versions[SLOT_SET_SIZE];
    uint8_t planned_sizes[SLOT_SET_SIZE][POSE_DETAIL_COUNT]; // about what each entry takes
    uint8_t entry_sizes[POSE_DETAIL_COUNT][SLOT_SET_SIZE];   // 0 until it is encoded
    CoarseOrigin coarse_origins[SLOT_SET_SIZE];
    uint64_t entries_expire_us;
    Entry *entries; // POSE_DETAIL_COUNT * SLOT_SET_SIZE of them
    uint8_t batch[BATCH_DATAGRAMS_MAX * DATAGRAM_SIZE_MAX + ENTRY_PIECE_SIZE];
};

static inline uint32_t relay_now_ms(const Relay *relay) {
    return (uint32_t)(relay->now_us / US_PER_MS);
}
