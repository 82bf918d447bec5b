// Who sees whom, which poses pass, and what each receiver is sent next.
//
// Players are known here by their slots. Every record in the pose range, in both directions,
// belongs to this module.
#pragma once

#include "protocol/reach.h"
#include "protocol/record.h"
#include "protocol/root.h"

typedef struct Relay Relay;

// The checks, in the order they are made.
typedef enum {
    POSE_REFUSAL_LEGACY,
    POSE_REFUSAL_NOT_OWNER,
    POSE_REFUSAL_MALFORMED,
    POSE_REFUSAL_CLOCK,
    POSE_REFUSAL_ORDER,
    POSE_REFUSAL_RATE,
    POSE_REFUSAL_COUNT
} PoseRefusal;

// How poses can reach one receiver just now.
typedef struct {
    size_t datagram_size_max; // sealed; it differs between the lane and ENet
    size_t reliable_backlog;  // bytes on their way, for which poses make room
    bool has_reliable_unsent; // those, or any that wait for the disk
    uint64_t datagrams_sent;  // on both paths
    uint32_t round_trip_ms;
} RelayLink;

// No function of the sink calls back into the relay, except to read from it.
typedef struct {
    void *context;
    // Announces `subject` to `viewer`. Returns false, having done nothing, if the viewer's queue
    // is too long; the relay tries again later.
    bool (*entered)(void *context, uint16_t viewer, uint16_t subject, uint8_t generation);
    // The subject jumped, and the viewer still sees them.
    void (*jumped)(void *context, uint16_t viewer, uint16_t subject, uint8_t generation);
    void (*left)(void *context, uint16_t viewer, uint16_t subject);
    // Whole records, in order with the announcements.
    void (*send_reliable)(void *context, uint16_t slot, const uint8_t *records, size_t size);
    // A hint: datagrams will soon be sent to this slot.
    void (*prefetch)(void *context, uint16_t slot);
    RelayLink (*link)(void *context, uint16_t slot);
    // Seals in place and sends `size` bytes of datagrams that lie end to end. Each has room for
    // its header and tag (seal.h), and all but the last are `datagram_size_max` long.
    void (*send_datagrams)(void *context, uint16_t slot, uint8_t *datagrams, size_t size);
} RelaySink;

typedef struct {
    bool use_legacy_hand_pose;
    float view_range_m;
    uint32_t client_budget_kbit_per_s;
    uint32_t total_budget_kbit_per_s; // 0 for no cap
} RelayRules;

typedef struct {
    RelayRules rules;
    RelaySink sink;
} RelayDef;

typedef struct {
    uint64_t poses_accepted;
    uint64_t poses_delivered; // repeats aside
    uint64_t bytes_sent;
    uint64_t batches_sent; // each is one call of send_datagrams
    uint64_t refusals[POSE_REFUSAL_COUNT];
} RelayCounters;

typedef struct {
    RelayCounters counters;
    PoseRefusal last_refusal; // POSE_REFUSAL_COUNT if there has been none
    uint64_t last_refusal_us;
    uint64_t last_body_us; // 0 if there has been none
    bool lost;
    bool drawn;
    uint32_t sees;
    uint32_t seen_by;
    uint32_t budget_kbit_per_s; // as it has adapted
    float loss;                 // of datagrams on their way to this player, from 0 to 1
} RelayPlayerStatus;

Relay *relay_create(const RelayDef *def);
void relay_destroy(Relay *relay);

void relay_set_rules(Relay *relay, const RelayRules *rules);

// Every other call takes place at this time. The pose clock is this, in milliseconds.
void relay_set_time(Relay *relay, uint64_t now_us);

// Does a short slice of what is due, and returns when it next has work: at once, if it is behind.
uint64_t relay_update(Relay *relay);

void relay_join(Relay *relay, uint16_t slot, uint32_t player_id, uint32_t space, Root root);

// Everyone who saw the player is told, before this returns.
void relay_leave(Relay *relay, uint16_t slot);

void relay_move(Relay *relay, uint16_t slot, uint32_t space, Root root, bool jumped);

// Whether a player who joined has been told of everyone in range.
bool relay_is_synced(const Relay *relay, uint16_t slot);

// Writes the slots of those to whom the player is announced, fewer than PEERS_MAX, and returns how
// many.
size_t relay_viewers(const Relay *relay, uint16_t slot, uint16_t *viewers);

// A hint: a record will soon come from this slot, which need not have joined.
void relay_prefetch(const Relay *relay, uint16_t slot);

// Takes a record in the pose range. Returns whether it was a new pose that passed every check.
bool relay_receive(Relay *relay, uint16_t slot, const Record *record);

// From the player's newest pose. Returns false while they are not tracked.
bool relay_reach(const Relay *relay, uint16_t slot, Reach *reach);

RelayCounters relay_counters(const Relay *relay);
RelayPlayerStatus relay_player_status(const Relay *relay, uint16_t slot);

// "legacy", "notOwner" and so on.
const char *relay_refusal_word(PoseRefusal refusal);
