#include "server/relay/streams/poses/sender.h"

#include "base/humanoid.h"
#include "base/memory.h"
#include "base/prefetch.h"
#include "protocol/pose/hands.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// The sustained limit on poses. Those that were captured a whole interval apart can only have been
// bunched on the way, and may come in a longer burst.
#define POSE_INTERVAL_MIN_MS 20
#define POSE_RATE ((RateLimit){POSE_INTERVAL_MIN_MS * US_PER_MS, .burst = 10})
#define BUNCHED_POSE_RATE ((RateLimit){POSE_INTERVAL_MIN_MS * US_PER_MS, .burst = 50})

// On changes to loss and Drawn. The last value is sent when the limit allows.
#define STATE_RATE ((RateLimit){100 * US_PER_MS, .burst = 8})

// For this long after a body, a hand pose changes state and nothing else.
#define BODY_STREAMS_US (200 * US_PER_MS)

// An entry that stops changing is sent again, after waits that double, in case it was lost.
#define REPEAT_FIRST_WAIT_US (150 * US_PER_MS)
#define REPEAT_COUNT 5

// Only the low bits of an entry's time travel, so none may be old.
#define ENTRY_AGE_MAX_MS 1000

#define SILENCE_US (POSE_SILENCE_MS * US_PER_MS)

#define VERSION_POSE_STEP 0x100
#define COARSE_SIZE_TYPICAL 40 // of a packed body, for planning
#define SLICE_TIMERS 128       // the most that one update runs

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

typedef enum {
    BODY_NEVER_SENT,
    BODY_TRACKED,
    BODY_SILENT,
    BODY_WITHDRAWN // the sender said that it is lost
} BodyStatus;

struct PoseSender {
    uint16_t slot;
    uint32_t player_id;
    PoseOrder body_order;
    PoseOrder hands_order;
    PoseRefusal last_refusal;
    uint64_t last_refusal_us;
    PoseKind held_kind;

    uint64_t moved_us;
    uint64_t pose_us;
    uint64_t body_us;
    uint64_t repeat_us; // while `repeats_left`
    uint32_t repeats_left;

    BodyStatus body;
    uint32_t body_sequence;
    bool has_hands;
    bool drawn;
    bool hands_active;
    uint32_t hands_sequence; // of the pose that last changed those
    bool is_state_unpublished;
    Rate state_rate;

    StoredPose pose;
    RelayCounters counters;
    StoredPose held; // the newest that came too soon, until it is in time or outdone
};

// --- What viewers are to be sent ---

static void drop_entries(PoseSenders *senders, const PoseSender *sender) {
    senders->entry_sizes[POSE_DETAIL_FINE][sender->slot] = 0;
    senders->entry_sizes[POSE_DETAIL_COARSE][sender->slot] = 0;
}

static void send_again(PoseSenders *senders, uint16_t slot) {
    EntryVersion version = senders->versions[slot];
    senders->versions[slot] = (EntryVersion)((version & ~UINT8_MAX) | (uint8_t)(version + 1));
    slot_set_add(&senders->changed, slot);
}

static void change(PoseSenders *senders, PoseSender *sender) {
    senders->entry_sizes[POSE_DETAIL_FINE][sender->slot] = 0;
    send_again(senders, sender->slot);
    slot_set_add(&senders->streaming, sender->slot);
    sender->repeats_left = REPEAT_COUNT;
    sender->repeat_us = senders->context->now_us + REPEAT_FIRST_WAIT_US;
    timers_set(&senders->timers, sender->slot, sender->repeat_us);
}

static void set_pose(PoseSenders *senders, PoseSender *sender, const StoredPose *pose) {
    if (pose->kind == POSE_KIND_BODY) {
        sender->body = BODY_TRACKED;
        sender->body_sequence = pose->sequence;
        sender->body_us = senders->context->now_us;
    } else if (sender->body == BODY_TRACKED &&
               senders->context->now_us - sender->body_us < BODY_STREAMS_US) {
        return;
    }
    memcpy(&sender->pose, pose, offsetof(StoredPose, bytes) + pose->size);
    sender->pose_us = senders->context->now_us;
    slot_set_add(&senders->posed, sender->slot);
    senders->versions[sender->slot] += VERSION_POSE_STEP;
    change(senders, sender);
}

static void publish_state(PoseSenders *senders, PoseSender *sender) {
    sender->is_state_unpublished =
        !rate_allow(&sender->state_rate, STATE_RATE, senders->context->now_us);
    if (sender->is_state_unpublished) {
        timers_set(&senders->timers, sender->slot, rate_ready_us(&sender->state_rate, STATE_RATE));
    } else {
        slot_set_add(&senders->state_changed, sender->slot);
        slot_set_add(&senders->posed, sender->slot);
        slot_set_add(&senders->changed, sender->slot);
    }
}

static void drop_pose(PoseSenders *senders, PoseSender *sender) {
    sender->pose.kind = POSE_KIND_NONE;
    drop_entries(senders, sender);
}

static void lose_body(PoseSenders *senders, PoseSender *sender, BodyStatus why, uint32_t sequence) {
    if (sender->pose.kind == POSE_KIND_BODY) {
        drop_pose(senders, sender);
    }
    if (sender->body != why) {
        sender->body = why;
        sender->body_sequence = sequence;
        publish_state(senders, sender);
    }
}

static void set_hand_state(PoseSenders *senders, PoseSender *sender, const GatherHandPose *hands,
                           uint32_t sequence) {
    if (sender->has_hands && sender->drawn == hands->drawn &&
        sender->hands_active == hands->hands_active) {
        return;
    }
    if (sender->pose.kind == POSE_KIND_HANDS) {
        drop_pose(senders, sender); // it says the opposite
    }
    sender->has_hands = true;
    sender->drawn = hands->drawn;
    sender->hands_active = hands->hands_active;
    sender->hands_sequence = sequence;
    publish_state(senders, sender);
}

// Returns whether the time has come, and otherwise asks to be called then.
static bool is_due(PoseSenders *senders, const PoseSender *sender, uint64_t due_us) {
    if (senders->context->now_us < due_us) {
        timers_set(&senders->timers, sender->slot, due_us);
    }
    return senders->context->now_us >= due_us;
}

static void repeat(PoseSenders *senders, PoseSender *sender) {
    send_again(senders, sender->slot);
    slot_set_remove(&senders->streaming, sender->slot);
    if (--sender->repeats_left == 0) {
        return;
    }
    sender->repeat_us =
        senders->context->now_us + (REPEAT_FIRST_WAIT_US << (REPEAT_COUNT - sender->repeats_left));
    timers_set(&senders->timers, sender->slot, sender->repeat_us);
}

static void run_timer(PoseSenders *senders, PoseSender *sender) {
    if (sender->is_state_unpublished) {
        publish_state(senders, sender);
    }
    if (sender->body == BODY_TRACKED && is_due(senders, sender, sender->body_us + SILENCE_US)) {
        lose_body(senders, sender, BODY_SILENT, sender->body_sequence);
    }
    if (sender->pose.kind == POSE_KIND_HANDS &&
        is_due(senders, sender, sender->pose_us + SILENCE_US)) {
        drop_pose(senders, sender);
    }
    if (sender->repeats_left > 0 && is_due(senders, sender, sender->repeat_us)) {
        repeat(senders, sender);
    }
}

// --- The checks ---

static bool refuse(PoseSenders *senders, PoseSender *sender, PoseRefusal refusal) {
    senders->totals.refusals[refusal]++;
    sender->counters.refusals[refusal]++;
    sender->last_refusal = refusal;
    sender->last_refusal_us = senders->context->now_us;
    return false;
}

static void count_accepted(PoseSenders *senders, PoseSender *sender) {
    senders->totals.poses_accepted++;
    sender->counters.poses_accepted++;
}

// Returns false if the pose is malformed.
static bool pack(const PoseRequest *request, StoredPose *pose) {
    GatherBodyPose body;
    size_t size = 0;
    if (request->type == POSE_RECORD_PACKED_BODY) {
        size = pose_body_check(request->packed);
        memcpy(pose->bytes, request->packed.bytes, size);
    } else if (request->type == POSE_RECORD_PLAIN_BODY &&
               pose_plain_to_body(&request->plain, &body)) {
        size = pose_body_pack(&body, POSE_DETAIL_FINE, pose->bytes);
    } else if (request->type == POSE_RECORD_HANDS && pose_hands_are_valid(&request->hands)) {
        size = pose_hands_pack(&request->hands, pose->bytes);
    }
    pose->kind = request->type == POSE_RECORD_HANDS ? POSE_KIND_HANDS : POSE_KIND_BODY;
    pose->sequence = request->header.sequence;
    pose->time_ms = request->header.time_ms;
    pose->size = (uint32_t)size;
    return size > 0 || request->type == POSE_RECORD_LOSS;
}

static bool is_on_the_clock(const PoseSenders *senders, uint32_t time_ms) {
    int32_t ahead_ms = (int32_t)(time_ms - context_now_ms(senders->context));
    return ahead_ms >= -POSE_CLOCK_ERROR_MAX_MS && ahead_ms <= POSE_CLOCK_ERROR_MAX_MS;
}

static PoseOrder *order_of(PoseSender *sender, PoseKind kind) {
    return kind == POSE_KIND_HANDS ? &sender->hands_order : &sender->body_order;
}

// Only a pose that a newer one outdoes is refused for its rate, so the last of a burst gets
// through.
static void drop_held(PoseSenders *senders, PoseSender *sender) {
    if (sender->held_kind != POSE_KIND_NONE) {
        sender->held_kind = POSE_KIND_NONE;
        refuse(senders, sender, POSE_REFUSAL_RATE);
    }
}

static bool admit(PoseSenders *senders, PoseSender *sender, const StoredPose *pose) {
    PoseOrder *order = order_of(sender, pose->kind);
    bool is_spaced = (int32_t)(pose->time_ms - order->time_ms) >= POSE_INTERVAL_MIN_MS;
    RateLimit limit = is_spaced ? BUNCHED_POSE_RATE : POSE_RATE;
    if (!rate_allow(&order->rate, limit, senders->context->now_us)) {
        timers_set(&senders->timers, sender->slot, rate_ready_us(&order->rate, limit));
        return false;
    }
    order->time_ms = pose->time_ms;
    count_accepted(senders, sender);
    set_pose(senders, sender, pose);
    return true;
}

static bool check(PoseSenders *senders, PoseSender *sender, const PoseRequest *request,
                  bool is_whole) {
    const PoseHeader *header = &request->header;
    bool is_hands = request->type == POSE_RECORD_HANDS;
    if (senders->context->rules.use_legacy_hand_pose && !is_hands) {
        return refuse(senders, sender, POSE_REFUSAL_LEGACY);
    }
    // A record too short to name anyone is malformed.
    if (header->player_id != sender->player_id && (is_whole || header->player_id != 0)) {
        return refuse(senders, sender, POSE_REFUSAL_NOT_OWNER);
    }
    StoredPose pose;
    if (!is_whole || !pack(request, &pose)) {
        return refuse(senders, sender, POSE_REFUSAL_MALFORMED);
    }
    PoseOrder *order = order_of(sender, pose.kind);
    bool rises = !order->has_begun || pose_sequence_rises(order->sequence, header->sequence);
    // Drawn is state, and holds even if it was resent for so long that the pose is of no use.
    if (is_hands && rises) {
        set_hand_state(senders, sender, &request->hands, header->sequence);
    }
    if (!is_on_the_clock(senders, header->time_ms)) {
        return refuse(senders, sender, POSE_REFUSAL_CLOCK);
    }
    if (!rises) {
        return refuse(senders, sender, POSE_REFUSAL_ORDER);
    }
    order->has_begun = true;
    order->sequence = header->sequence;

    if (sender->held_kind == pose.kind) {
        drop_held(senders, sender);
    }
    if (request->type == POSE_RECORD_LOSS) {
        count_accepted(senders, sender);
        lose_body(senders, sender, BODY_WITHDRAWN, header->sequence);
        return true;
    }
    if (admit(senders, sender, &pose)) {
        return true;
    }
    drop_held(senders, sender);
    sender->held = pose;
    sender->held_kind = pose.kind;
    return false;
}

bool sender_receive(PoseSenders *senders, uint16_t slot, const Record *record) {
    PoseRequest request;
    bool is_whole = pose_request_read(record, &request);
    return check(senders, senders->by_slot[slot], &request, is_whole);
}

void sender_stop_body(PoseSenders *senders, uint16_t slot) {
    PoseSender *sender = senders->by_slot[slot];
    if (sender->held_kind == POSE_KIND_BODY) {
        drop_held(senders, sender);
    }
    if (sender->body == BODY_TRACKED) {
        lose_body(senders, sender, BODY_SILENT, sender->body_sequence);
    }
}

// --- The senders' lives ---

void senders_init(PoseSenders *senders, const RelayContext *context, const Interest *interest) {
    senders->context = context;
    senders->interest = interest;
    senders->entries = aligned_alloc(CACHE_LINE_SIZE, POSE_DETAIL_COUNT * sizeof *senders->entries);
    memory_require(senders->entries != NULL);
}

void senders_free(PoseSenders *senders) {
    for (size_t slot = 0; slot < COUNT_OF(senders->by_slot); slot++) {
        free(senders->by_slot[slot]);
    }
    free(senders->entries);
}

void sender_join(PoseSenders *senders, uint16_t slot) {
    PoseSender *sender = senders->by_slot[slot] = memory_alloc(1, sizeof *sender);
    sender->slot = slot;
    sender->player_id = senders->interest->sets[slot]->player_id;
    sender->last_refusal = POSE_REFUSAL_COUNT;
}

void sender_leave(PoseSenders *senders, uint16_t slot) {
    slot_set_remove(&senders->changed, slot);
    slot_set_remove(&senders->state_changed, slot);
    slot_set_remove(&senders->posed, slot);
    slot_set_remove(&senders->streaming, slot);
    timers_cancel(&senders->timers, slot);
    free(senders->by_slot[slot]);
    senders->by_slot[slot] = NULL;
}

void sender_moved(PoseSenders *senders, uint16_t slot, bool jumped) {
    PoseSender *sender = senders->by_slot[slot];
    if (jumped) {
        drop_entries(senders, sender);
    }
    sender->moved_us = senders->context->now_us;
    change(senders, sender);
}

void sender_prefetch(const PoseSenders *senders, uint16_t slot) {
    if (senders->by_slot[slot]) {
        prefetch_bytes(senders->by_slot[slot], offsetof(PoseSender, counters.poses_delivered));
        prefetch_bytes(&senders->entries[POSE_DETAIL_FINE][slot], 2 * CACHE_LINE_SIZE);
    }
}

void senders_update(PoseSenders *senders) {
    uint64_t now_us = senders->context->now_us;
    if (now_us >= senders->entries_expire_us) {
        memset(senders->entry_sizes, 0, sizeof senders->entry_sizes);
        senders->entries_expire_us = now_us + ENTRY_AGE_MAX_MS * US_PER_MS;
    }
    Timer due;
    for (int i = 0; i < SLICE_TIMERS && timers_take(&senders->timers, now_us, &due); i++) {
        PoseSender *sender = senders->by_slot[due.slot];
        if (sender->held_kind != POSE_KIND_NONE && admit(senders, sender, &sender->held)) {
            sender->held_kind = POSE_KIND_NONE;
        }
        run_timer(senders, sender);
    }
}

// --- Reading a sender ---

PoseState sender_state(const PoseSenders *senders, uint16_t slot) {
    const PoseSender *sender = senders->by_slot[slot];
    bool lost = sender->body == BODY_SILENT || sender->body == BODY_WITHDRAWN;
    return (PoseState){.slot = slot,
                       .lost = lost,
                       .drawn = sender->drawn,
                       .hands_active = sender->hands_active,
                       .has_hands = sender->has_hands,
                       .body_sequence = lost ? sender->body_sequence : 0,
                       .hands_sequence = sender->hands_sequence};
}

RelayPlayerStatus sender_status(const PoseSenders *senders, uint16_t slot) {
    const PoseSender *sender = senders->by_slot[slot];
    return (RelayPlayerStatus){.counters = sender->counters,
                               .last_refusal = sender->last_refusal,
                               .last_refusal_us = sender->last_refusal_us,
                               .last_body_us = sender->body_us,
                               .lost = sender_state(senders, slot).lost,
                               .drawn = sender->drawn};
}

size_t sender_encode(PoseSenders *senders, uint16_t slot, PoseDetail detail) {
    static const PoseRecordType TYPES[] = {[POSE_KIND_NONE] = POSE_RECORD_ROOT_ENTRY,
                                           [POSE_KIND_BODY] = POSE_RECORD_BODY_ENTRY,
                                           [POSE_KIND_HANDS] = POSE_RECORD_HANDS_ENTRY};
    const PoseSender *sender = senders->by_slot[slot];
    bool moved_lately = senders->context->now_us - sender->moved_us < ENTRY_AGE_MAX_MS * US_PER_MS;
    PoseEntry entry = {
        .type = TYPES[sender->pose.kind],
        .slot = slot,
        .generation = senders->interest->generations[slot],
        .root_time_ms =
            (uint32_t)((moved_lately ? sender->moved_us : senders->context->now_us) / US_PER_MS),
        .root = interest_root(senders->interest, slot),
        .sequence = sender->pose.sequence,
        .time_ms = sender->pose.time_ms,
        .packed = {sender->pose.bytes, sender->pose.size},
    };
    uint8_t coarse[POSE_PACKED_SIZE_MAX];
    if (sender->pose.kind == POSE_KIND_BODY && detail == POSE_DETAIL_COARSE) {
        GatherBodyPose body;
        pose_body_unpack(entry.packed, &body);
        entry.packed = (PackedPose){coarse, pose_body_pack(&body, detail, coarse)};
    }
    Stream stream = stream_writer(senders->entries[detail][slot].bytes, POSE_ENTRY_SIZE_MAX);
    pose_entry_write(&stream, &entry);
    assert(!stream.failed);
    senders->entry_sizes[detail][slot] = (uint8_t)stream.at;
    if (detail == POSE_DETAIL_FINE) {
        bool shrinks =
            sender->pose.kind == POSE_KIND_BODY && sender->pose.size > COARSE_SIZE_TYPICAL;
        size_t saved = shrinks ? sender->pose.size - COARSE_SIZE_TYPICAL : 0;
        senders->planned_sizes[slot][POSE_DETAIL_FINE] = (uint8_t)stream.at;
        senders->planned_sizes[slot][POSE_DETAIL_COARSE] = (uint8_t)(stream.at - saved);
    } else {
        senders->coarse_origins[slot] =
            (CoarseOrigin){senders->versions[slot], (uint16_t)context_now_ms(senders->context)};
    }
    return stream.at;
}

static void reach_of_body(PackedPose packed, Reach *reach) {
    static const GatherBone HANDS[GATHER_HAND_COUNT] = {GATHER_BONE_LEFT_HAND,
                                                        GATHER_BONE_RIGHT_HAND};
    static const GatherBone FEET[GATHER_HAND_COUNT] = {GATHER_BONE_LEFT_FOOT,
                                                       GATHER_BONE_RIGHT_FOOT};
    GatherBodyPose body;
    pose_body_unpack(packed, &body);
    memcpy(reach->head, body.head, sizeof reach->head);
    memcpy(reach->grips, body.grips, sizeof reach->grips);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        memcpy(reach->hands[hand].position, body.hands[hand], sizeof body.hands[hand]);
        humanoid_rotation_in_root_space(&body, HANDS[hand], reach->hands[hand].rotation);
        humanoid_position_in_root_space(&body, FEET[hand], reach->feet[hand]);
    }
}

static bool reach_of_hands(PackedPose packed, Reach *reach) {
    GatherHandPose hands;
    pose_hands_unpack(packed, &hands);
    memcpy(reach->head, hands.head.position, sizeof reach->head);
    memcpy(reach->hands, hands.palms, sizeof reach->hands);
    memcpy(reach->grips, hands.grips, sizeof reach->grips);
    memset(reach->feet, 0, sizeof reach->feet);
    return hands.hands_active;
}

bool sender_reach(const PoseSenders *senders, uint16_t slot, Reach *reach) {
    const StoredPose *pose = &senders->by_slot[slot]->pose;
    PackedPose packed = {pose->bytes, pose->size};
    reach->time_ms = pose->time_ms;
    if (pose->kind == POSE_KIND_BODY) {
        reach_of_body(packed, reach);
        return true;
    }
    return pose->kind == POSE_KIND_HANDS && reach_of_hands(packed, reach);
}
