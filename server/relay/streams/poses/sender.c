#include "server/relay/streams/poses/sender.h"

#include "base/humanoid.h"
#include "base/memory.h"
#include "base/prefetch.h"
#include "protocol/pose/body.h"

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

// A move waits this long after the last frame, for a pose to share the next with.
#define MOVE_WAIT_US (50 * US_PER_MS)
#define MOVE_WITHOUT_POSE_WAIT_US (20 * US_PER_MS)

// A pose at rest is passed on only this often, to show that it still holds.
#define REST_INTERVAL_US (250 * US_PER_MS)

// A weight outlasts a stall, or each would have the whole crowd's budgets shared out anew.
#define WEIGHT_HOLDS_US (800 * US_PER_MS)

// Frames that come within this long of the newest are each worth sending while that one is news. A
// late server's bursts lie further apart.
#define RECENT_MS 45
#define RECENT_WHEN_BEHIND_MS 110

#define SILENCE_US (POSE_SILENCE_MS * US_PER_MS)

#define SLICE_TIMERS 128 // the most that one update runs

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

    uint32_t moved_ms;
    bool has_moved; // since the last frame
    bool has_rest_pose;
    uint64_t frame_us;
    uint64_t pose_us;
    uint64_t body_us;
    uint64_t pose_changed_us;
    uint64_t changed_us; // the pose or the root

    BodyStatus body;
    uint32_t body_sequence;
    bool has_hands;
    bool drawn;
    bool hands_active;
    uint32_t hands_sequence; // of the pose that last changed those
    bool is_state_unpublished;
    Rate state_rate;

    PoseHistory history;
    uint32_t made_ms[POSE_HISTORY_FRAMES];
    RelayCounters counters;

    LiveChannels live; // of the frames that are made here, from plain poses

    // Each is NULL until it is first needed.
    PoseFrame *held;      // the newest that came too soon, until it is in time or outdone
    PoseFrame *rest_pose; // the newest that changed nothing, until it is due or outdone
};

static void set_aside(PoseFrame **place, const PoseFrame *frame) {
    *place = *place ? *place : memory_alloc(1, sizeof **place);
    pose_frame_copy(*place, frame);
}

// --- What viewers are to be sent ---

static const PoseFrame *newest_frame(const PoseSenders *senders, const PoseSender *sender) {
    return pose_history_at(&sender->history, senders->summaries[sender->slot].newest);
}

static uint32_t age_ms_of(const PoseSenders *senders, uint16_t slot, uint32_t number) {
    assert(senders->summaries[slot].newest - number < POSE_HISTORY_FRAMES);
    return context_now_ms(senders->context) -
           senders->by_slot[slot]->made_ms[number % POSE_HISTORY_FRAMES];
}

static uint8_t count_recent(const PoseSenders *senders, uint16_t slot) {
    const SenderSummary *summary = &senders->summaries[slot];
    uint32_t age_max_ms =
        load_is_behind(&senders->context->load) ? RECENT_WHEN_BEHIND_MS : RECENT_MS;
    uint8_t count = 1;
    while (count < summary->valid_count &&
           age_ms_of(senders, slot, summary->newest - count) <= age_max_ms) {
        count++;
    }
    return count;
}

// Gives `frame` the player's root, and makes it their newest.
static void add_frame(PoseSenders *senders, PoseSender *sender, PoseFrame *frame) {
    SenderSummary *summary = &senders->summaries[sender->slot];
    uint32_t number = ++summary->newest;
    frame->root = interest_root(senders->interest, sender->slot);
    frame->root_time_ms = sender->moved_ms;
    frame->shape.generation = senders->interest->generations[sender->slot];
    if (frame->shape.kind == POSE_KIND_NONE) {
        // These mean nothing without a pose, so they are given the values that cost least.
        frame->sequence = number;
        frame->time_ms = sender->moved_ms;
    }
    memory_require(pose_history_put(&sender->history, number, frame));
    sender->made_ms[number % POSE_HISTORY_FRAMES] = context_now_ms(senders->context);
    sender->frame_us = senders->context->now_us;
    sender->has_moved = sender->has_rest_pose = false;
    summary->newest_ms = context_now_ms(senders->context);
    summary->valid_count = (uint8_t)MIN_OF(summary->valid_count + 1, POSE_HISTORY_FRAMES);
    summary->recent_count = count_recent(senders, sender->slot);
    summary->heard_tag = pose_frame_tag(frame);
    slot_set_add(&senders->changed, sender->slot);
}

// A frame with the present root, and the pose that still holds.
static void renew_frame(PoseSenders *senders, PoseSender *sender) {
    PoseFrame frame = {0};
    if (sender->history.frames) {
        pose_frame_copy(&frame,
                        sender->has_rest_pose ? sender->rest_pose : newest_frame(senders, sender));
    }
    add_frame(senders, sender, &frame);
}

static void withdraw_older_frames(PoseSenders *senders, PoseSender *sender) {
    SenderSummary *summary = &senders->summaries[sender->slot];
    summary->valid_count = summary->recent_count = 1;
}

static void drop_pose(PoseSenders *senders, PoseSender *sender, PoseKind kind) {
    if (newest_frame(senders, sender)->shape.kind == kind) {
        add_frame(senders, sender, &(PoseFrame){0});
        withdraw_older_frames(senders, sender);
    }
}

static void note_change(PoseSenders *senders, PoseSender *sender, uint8_t weight) {
    sender->changed_us = senders->context->now_us;
    senders->summaries[sender->slot].weight = weight;
    slot_set_add(&senders->streaming, sender->slot);
    timers_set(&senders->timers, sender->slot, sender->changed_us + STREAMING_US);
}

static void set_pose(PoseSenders *senders, PoseSender *sender, PoseFrame *frame) {
    uint64_t now_us = senders->context->now_us;
    if (frame->shape.kind == POSE_KIND_BODY) {
        sender->body = BODY_TRACKED;
        sender->body_sequence = frame->sequence;
        sender->body_us = now_us;
    } else if (sender->body == BODY_TRACKED && now_us - sender->body_us < BODY_STREAMS_US) {
        return;
    }
    sender->pose_us = now_us;
    if (!pose_frames_match(frame, newest_frame(senders, sender), 0)) {
        sender->pose_changed_us = now_us;
    }
    if (now_us - sender->pose_changed_us < POSE_REST_AFTER_MS * US_PER_MS) {
        bool has_fingers = pose_group_count(&frame->shape) == POSE_GROUPS_MAX;
        note_change(senders, sender, has_fingers ? WEIGHT_FINGERS : WEIGHT_POSE);
        add_frame(senders, sender, frame);
    } else {
        set_aside(&sender->rest_pose, frame);
        sender->has_rest_pose = true;
        timers_set(&senders->timers, sender->slot, sender->frame_us + REST_INTERVAL_US);
    }
}

static void publish_state(PoseSenders *senders, PoseSender *sender) {
    sender->is_state_unpublished =
        !rate_allow(&sender->state_rate, STATE_RATE, senders->context->now_us);
    if (sender->is_state_unpublished) {
        timers_set(&senders->timers, sender->slot, rate_ready_us(&sender->state_rate, STATE_RATE));
    } else {
        slot_set_add(&senders->state_changed, sender->slot);
        slot_set_add(&senders->changed, sender->slot);
    }
}

static void lose_body(PoseSenders *senders, PoseSender *sender, BodyStatus why, uint32_t sequence) {
    drop_pose(senders, sender, POSE_KIND_BODY);
    if (sender->body != why) {
        sender->body = why;
        sender->body_sequence = sequence;
        publish_state(senders, sender);
    }
}

static void set_hand_state(PoseSenders *senders, PoseSender *sender, const PoseFrame *hands) {
    bool drawn = hands->shape.flags & POSE_HANDS_DRAWN;
    bool hands_active = hands->shape.flags & POSE_HANDS_ACTIVE;
    if (sender->has_hands && sender->drawn == drawn && sender->hands_active == hands_active) {
        return;
    }
    drop_pose(senders, sender, POSE_KIND_HANDS); // it says the opposite
    sender->has_hands = true;
    sender->drawn = drawn;
    sender->hands_active = hands_active;
    sender->hands_sequence = hands->sequence;
    publish_state(senders, sender);
}

// Returns whether the time has come, and otherwise asks to be called then.
static bool is_due(PoseSenders *senders, const PoseSender *sender, uint64_t due_us) {
    if (senders->context->now_us < due_us) {
        timers_set(&senders->timers, sender->slot, due_us);
    }
    return senders->context->now_us >= due_us;
}

static uint64_t move_due_us(const PoseSenders *senders, const PoseSender *sender) {
    bool has_pose = senders->summaries[sender->slot].heard_tag != 0;
    return sender->frame_us + (has_pose ? MOVE_WAIT_US : MOVE_WITHOUT_POSE_WAIT_US);
}

static void run_timer(PoseSenders *senders, PoseSender *sender) {
    if (sender->is_state_unpublished) {
        publish_state(senders, sender);
    }
    if (sender->body == BODY_TRACKED && is_due(senders, sender, sender->body_us + SILENCE_US)) {
        lose_body(senders, sender, BODY_SILENT, sender->body_sequence);
    }
    if (newest_frame(senders, sender)->shape.kind == POSE_KIND_HANDS &&
        is_due(senders, sender, sender->pose_us + SILENCE_US)) {
        drop_pose(senders, sender, POSE_KIND_HANDS);
    }
    if ((sender->has_moved && is_due(senders, sender, move_due_us(senders, sender))) ||
        (sender->has_rest_pose && is_due(senders, sender, sender->frame_us + REST_INTERVAL_US))) {
        renew_frame(senders, sender);
    }
    if (slot_set_has(&senders->streaming, sender->slot) &&
        is_due(senders, sender, sender->changed_us + STREAMING_US)) {
        slot_set_remove(&senders->streaming, sender->slot);
    }
    if (senders->summaries[sender->slot].weight != WEIGHT_AT_REST &&
        is_due(senders, sender, sender->changed_us + WEIGHT_HOLDS_US)) {
        senders->summaries[sender->slot].weight = WEIGHT_AT_REST;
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

static bool admit(PoseSenders *senders, PoseSender *sender, PoseFrame *frame) {
    PoseOrder *order = order_of(sender, frame->shape.kind);
    bool is_spaced = (int32_t)(frame->time_ms - order->time_ms) >= POSE_INTERVAL_MIN_MS;
    RateLimit limit = is_spaced ? BUNCHED_POSE_RATE : POSE_RATE;
    if (!rate_allow(&order->rate, limit, senders->context->now_us)) {
        timers_set(&senders->timers, sender->slot, rate_ready_us(&order->rate, limit));
        return false;
    }
    order->time_ms = frame->time_ms;
    count_accepted(senders, sender);
    set_pose(senders, sender, frame);
    return true;
}

// The last three checks. Of a loss, only the kind, the sequence and the time count.
static bool check_timing(PoseSenders *senders, PoseSender *sender, PoseFrame *frame, bool is_loss) {
    PoseKind kind = frame->shape.kind;
    PoseOrder *order = order_of(sender, kind);
    bool rises = !order->has_begun || pose_sequence_rises(order->sequence, frame->sequence);
    // Drawn is state, and holds even if it was resent for so long that the pose is of no use.
    if (kind == POSE_KIND_HANDS && rises) {
        set_hand_state(senders, sender, frame);
    }
    if (!is_on_the_clock(senders, frame->time_ms)) {
        return refuse(senders, sender, POSE_REFUSAL_CLOCK);
    }
    if (!rises) {
        return refuse(senders, sender, POSE_REFUSAL_ORDER);
    }
    order->has_begun = true;
    order->sequence = frame->sequence;

    if (sender->held_kind == kind) {
        drop_held(senders, sender);
    }
    if (is_loss) {
        count_accepted(senders, sender);
        lose_body(senders, sender, BODY_WITHDRAWN, frame->sequence);
        return true;
    }
    if (admit(senders, sender, frame)) {
        return true;
    }
    drop_held(senders, sender);
    set_aside(&sender->held, frame);
    sender->held_kind = kind;
    return false;
}

// It names no player, so it can only be the sender's own.
static bool receive_coded(PoseSenders *senders, PoseSender *sender, CodedPose coded) {
    SenderSummary *summary = &senders->summaries[sender->slot];
    PoseBaseline baseline = {.age = 1};
    baseline.frame = pose_history_find(&sender->history, summary->newest, POSE_HISTORY_FRAMES,
                                       coded.baseline_tag);
    if (coded.baseline_tag != 0 && !baseline.frame) {
        return refuse(senders, sender, POSE_REFUSAL_ORDER); // it is too late to be read
    }
    // All three have left the processor's cache, and are fetched together.
    if (baseline.frame) {
        prefetch_bytes(baseline.frame, sender->history.stride);
    }
    sender_prefetch_frame(senders, sender->slot, summary->newest);
    sender_prefetch_frame(senders, sender->slot, summary->newest + 1);
    PoseFrame frame;
    bool is_whole = pose_delta_read(&(BitReader){coded.bytes, coded.size, 0}, &frame, baseline);
    if (senders->context->rules.use_legacy_hand_pose && frame.shape.kind == POSE_KIND_BODY) {
        return refuse(senders, sender, POSE_REFUSAL_LEGACY);
    }
    if (!is_whole || !pose_frame_is_valid(&frame)) {
        return refuse(senders, sender, POSE_REFUSAL_MALFORMED);
    }
    summary->unacknowledged = (uint8_t)MIN_OF(summary->unacknowledged + 1, UINT8_MAX);
    return check_timing(senders, sender, &frame, false);
}

static bool receive_plain(PoseSenders *senders, PoseSender *sender, const PoseRequest *request,
                          bool is_whole) {
    const PoseHeader *header = &request->header;
    if (senders->context->rules.use_legacy_hand_pose && request->type != POSE_RECORD_HANDS) {
        return refuse(senders, sender, POSE_REFUSAL_LEGACY);
    }
    // A record too short to name anyone is malformed.
    if (header->player_id != sender->player_id && (is_whole || header->player_id != 0)) {
        return refuse(senders, sender, POSE_REFUSAL_NOT_OWNER);
    }
    PoseFrame frame = {.shape.kind = POSE_KIND_BODY};
    GatherBodyPose body;
    if (is_whole && request->type == POSE_RECORD_PLAIN_BODY &&
        pose_plain_to_body(&request->plain, &body)) {
        pose_frame_from_body(&frame, &body);
    } else if (is_whole && request->type == POSE_RECORD_HANDS &&
               pose_hands_are_valid(&request->hands)) {
        pose_frame_from_hands(&frame, &request->hands);
    } else if (!is_whole || request->type != POSE_RECORD_LOSS) {
        return refuse(senders, sender, POSE_REFUSAL_MALFORMED);
    }
    pose_frame_keep_live(&frame, &sender->live);
    frame.sequence = header->sequence;
    frame.time_ms = header->time_ms;
    return check_timing(senders, sender, &frame, request->type == POSE_RECORD_LOSS);
}

bool sender_receive(PoseSenders *senders, uint16_t slot, const Record *record) {
    PoseSender *sender = senders->by_slot[slot];
    PoseRequest request;
    bool is_whole = pose_request_read(record, &request);
    if (record->type == POSE_RECORD_CODED && is_whole) {
        return receive_coded(senders, sender, request.coded);
    }
    return receive_plain(senders, sender, &request, is_whole);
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
}

static void free_sender(PoseSenders *senders, size_t slot) {
    if (senders->by_slot[slot]) {
        free(senders->by_slot[slot]->history.frames);
        free(senders->by_slot[slot]->held);
        free(senders->by_slot[slot]->rest_pose);
        free(senders->by_slot[slot]);
        senders->by_slot[slot] = NULL;
    }
}

void senders_free(PoseSenders *senders) {
    for (size_t slot = 0; slot < COUNT_OF(senders->by_slot); slot++) {
        free_sender(senders, slot);
    }
}

void sender_join(PoseSenders *senders, uint16_t slot) {
    PoseSender *sender = senders->by_slot[slot] = memory_alloc(1, sizeof *sender);
    sender->slot = slot;
    sender->player_id = senders->interest->sets[slot]->player_id;
    sender->last_refusal = POSE_REFUSAL_COUNT;
    // No frame of the slot's last player can then be taken for a baseline.
    SenderSummary *summary = &senders->summaries[slot];
    *summary = (SenderSummary){.newest = summary->newest + POSE_HISTORY_FRAMES};
}

void sender_leave(PoseSenders *senders, uint16_t slot) {
    slot_set_remove(&senders->changed, slot);
    slot_set_remove(&senders->state_changed, slot);
    slot_set_remove(&senders->streaming, slot);
    timers_cancel(&senders->timers, slot);
    free_sender(senders, slot);
}

void sender_moved(PoseSenders *senders, uint16_t slot, bool jumped) {
    PoseSender *sender = senders->by_slot[slot];
    sender->moved_ms = context_now_ms(senders->context);
    sender->has_moved = true;
    bool is_posing = senders->context->now_us - sender->pose_changed_us < WEIGHT_HOLDS_US;
    note_change(senders, sender, is_posing ? senders->summaries[slot].weight : WEIGHT_ROOT);
    if (jumped) {
        renew_frame(senders, sender);
        withdraw_older_frames(senders, sender);
    } else {
        timers_set(&senders->timers, slot, move_due_us(senders, sender));
    }
}

void sender_prefetch(const PoseSenders *senders, uint16_t slot) {
    if (senders->by_slot[slot]) {
        prefetch_bytes(senders->by_slot[slot], offsetof(PoseSender, counters.poses_delivered));
    }
}

void sender_prefetch_frame(const PoseSenders *senders, uint16_t slot, uint32_t number) {
    const PoseSender *sender = senders->by_slot[slot];
    __builtin_prefetch(&sender->made_ms[number % POSE_HISTORY_FRAMES]);
    prefetch_bytes(pose_history_at(&sender->history, number), sender->history.stride);
}

void senders_update(PoseSenders *senders) {
    uint64_t now_us = senders->context->now_us;
    Timer due;
    for (int i = 0; i < SLICE_TIMERS && timers_take(&senders->timers, now_us, &due); i++) {
        PoseSender *sender = senders->by_slot[due.slot];
        if (sender->held_kind != POSE_KIND_NONE && admit(senders, sender, sender->held)) {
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

size_t sender_write_entry(const PoseSenders *senders, EntryChoice choice,
                          uint8_t bytes[POSE_ENTRY_SIZE_MAX]) {
    const PoseHistory *history = &senders->by_slot[choice.slot]->history;
    PoseBaseline baseline = {.level = choice.baseline_level, .age = choice.baseline_age};
    uint32_t before = choice.number - baseline.age;
    if (baseline.age > 0 && age_ms_of(senders, choice.slot, before) <= POSE_BASELINE_AGE_MAX_MS) {
        baseline.frame = pose_history_at(history, before);
    }
    return pose_entry_write(bytes, choice.number, pose_history_at(history, choice.number),
                            choice.level, baseline);
}

bool sender_had_pose(const PoseSenders *senders, uint16_t slot, uint32_t number) {
    return pose_history_at(&senders->by_slot[slot]->history, number)->shape.kind != POSE_KIND_NONE;
}

uint32_t sender_first_recent(const PoseSenders *senders, uint16_t slot, uint32_t count) {
    const SenderSummary *summary = &senders->summaries[slot];
    bool is_news = context_now_ms(senders->context) - summary->newest_ms <= RECENT_MS;
    return summary->newest + 1 - (is_news ? MIN_OF(count, summary->recent_count) : 1);
}

static void reach_of_body(const PoseFrame *frame, Reach *reach) {
    static const GatherBone HANDS[GATHER_HAND_COUNT] = {GATHER_BONE_LEFT_HAND,
                                                        GATHER_BONE_RIGHT_HAND};
    static const GatherBone FEET[GATHER_HAND_COUNT] = {GATHER_BONE_LEFT_FOOT,
                                                       GATHER_BONE_RIGHT_FOOT};
    GatherBodyPose body;
    pose_frame_to_body(frame, &body);
    memcpy(reach->head, body.head, sizeof reach->head);
    memcpy(reach->grips, body.grips, sizeof reach->grips);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        memcpy(reach->hands[hand].position, body.hands[hand], sizeof body.hands[hand]);
        humanoid_rotation_in_root_space(&body, HANDS[hand], reach->hands[hand].rotation);
        humanoid_position_in_root_space(&body, FEET[hand], reach->feet[hand]);
    }
}

static bool reach_of_hands(const PoseFrame *frame, Reach *reach) {
    GatherHandPose hands;
    pose_frame_to_hands(frame, &hands);
    memcpy(reach->head, hands.head.position, sizeof reach->head);
    memcpy(reach->hands, hands.palms, sizeof reach->hands);
    memcpy(reach->grips, hands.grips, sizeof reach->grips);
    memset(reach->feet, 0, sizeof reach->feet);
    return hands.hands_active;
}

bool sender_reach(const PoseSenders *senders, uint16_t slot, Reach *reach) {
    const PoseFrame *frame = newest_frame(senders, senders->by_slot[slot]);
    reach->time_ms = frame->time_ms;
    if (frame->shape.kind == POSE_KIND_BODY) {
        reach_of_body(frame, reach);
        return true;
    }
    return frame->shape.kind == POSE_KIND_HANDS && reach_of_hands(frame, reach);
}
