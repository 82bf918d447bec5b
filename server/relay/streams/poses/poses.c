#include "server/relay/streams/poses/poses.h"

#include "base/memory.h"
#include "server/relay/scheduler/scheduler.h"
#include "server/relay/streams/poses/filling.h"

#include <stdlib.h>

// Before sending again the entries that may have overtaken their announcements. The second look
// comes after whoever was streaming at the first has either sent more or stopped.
#define RESEND_WAIT_US (100 * US_PER_MS)
#define RESEND_SECOND_WAIT_US (STREAMING_US + 50 * US_PER_MS)
#define RESEND_LONG_WAIT_US (2 * US_PER_S)

enum {
    STATE_RECORD_SIZE_MAX = 16,
    SLICE_STATES = 2048 // the most that one update sends
};

struct Poses {
    RelayContext *context;
    const Interest *interest;
    Scheduler *scheduler;
    EntrySources sources;
    PoseReceiver *receivers[SLOT_SET_SIZE];
    Timers catch_ups; // of receivers who are owed states, or may have missed entries
};

static void *create(const StreamDef *def) {
    Poses *poses = memory_alloc(1, sizeof *poses);
    poses->context = def->context;
    poses->interest = def->interest;
    poses->scheduler = def->scheduler;
    senders_init(&poses->sources.senders, def->context, def->interest);
    return poses;
}

static void destroy(void *stream) {
    Poses *poses = stream;
    for (size_t slot = 0; slot < COUNT_OF(poses->receivers); slot++) {
        receiver_destroy(poses->receivers[slot]);
    }
    sweeps_free(&poses->sources.sweeps);
    senders_free(&poses->sources.senders);
    free(poses);
}

static void join(void *stream, uint16_t slot) {
    Poses *poses = stream;
    sender_join(&poses->sources.senders, slot);
    poses->receivers[slot] = receiver_create(slot, poses->interest->sets[slot]);
}

static void leave(void *stream, uint16_t slot) {
    Poses *poses = stream;
    sender_leave(&poses->sources.senders, slot);
    timers_cancel(&poses->catch_ups, slot);
    receiver_destroy(poses->receivers[slot]);
    poses->receivers[slot] = NULL;
}

static void moved(void *stream, uint16_t slot, bool jumped) {
    Poses *poses = stream;
    sender_moved(&poses->sources.senders, slot, jumped);
    if (jumped) {
        priority_expire(&poses->receivers[slot]->priority, 0);
    }
}

static void rules_changed(void *stream) {
    Poses *poses = stream;
    if (poses->context->rules.use_legacy_hand_pose) {
        for (uint16_t slot = 0; slot_set_next(&poses->interest->grid.members, &slot); slot++) {
            sender_stop_body(&poses->sources.senders, slot);
        }
    }
}

static void interest_changed(void *stream, InterestChange change, uint16_t viewer,
                             uint16_t subject) {
    Poses *poses = stream;
    PoseReceiver *receiver = poses->receivers[viewer];
    if (change == INTEREST_LEFT) {
        slot_set_remove(&receiver->state_owed, subject);
        slot_set_remove(&receiver->unconfirmed, subject);
        slot_set_remove(&receiver->fresh, subject);
        return;
    }
    priority_notice(&receiver->priority, &poses->sources.senders, viewer, subject);
    slot_set_add(&receiver->unconfirmed, subject);
    receiver->was_link_clear = false;
    receiver->resend_us = MIN_OF(receiver->resend_us, poses->context->now_us + RESEND_WAIT_US);
    timers_set(&poses->catch_ups, viewer, receiver->resend_us);
    if (change == INTEREST_ENTERED) {
        receiver_meet(receiver, &poses->sources.senders, subject);
        PoseState state = sender_state(&poses->sources.senders, subject);
        if (state.lost || state.has_hands) {
            slot_set_add(&receiver->state_owed, subject);
            timers_set(&poses->catch_ups, viewer, poses->context->now_us);
        }
    }
}

static void owe_state(Poses *poses, uint16_t subject) {
    const SlotSet *viewers = &poses->interest->sets[subject]->seen_by;
    load_count_offered(&poses->context->load, poses->interest->viewer_counts[subject]);
    for (uint16_t viewer = 0; slot_set_next(viewers, &viewer); viewer++) {
        slot_set_add(&poses->receivers[viewer]->state_owed, subject);
        timers_set(&poses->catch_ups, viewer, context_next_send_us(poses->context, viewer));
    }
}

// Wakes the viewers of everyone who changed.
static void publish(Poses *poses) {
    PoseSenders *senders = &poses->sources.senders;
    for (uint16_t slot = 0; slot_set_next(&senders->changed, &slot); slot++) {
        slot_set_remove(&senders->changed, slot);
        sweeps_check_picks(&poses->sources.sweeps, senders, slot);
        if (slot_set_has(&senders->state_changed, slot)) {
            slot_set_remove(&senders->state_changed, slot);
            owe_state(poses, slot);
        }
        load_count_offered(&poses->context->load, poses->interest->viewer_counts[slot]);
        if (senders->summaries[slot].unacknowledged >= UNACKNOWLEDGED_MAX) {
            scheduler_wake(poses->scheduler, slot);
        }
        scheduler_wake_all(poses->scheduler, &poses->interest->sets[slot]->seen_by);
    }
}

// A client drops an entry that overtakes its announcement. Senders who stream make up for that by
// themselves. The others' entries are sent again until the announcements have surely arrived.
static void resend_unconfirmed(Poses *poses, PoseReceiver *receiver) {
    uint16_t slots[SLOT_SET_SIZE];
    size_t count =
        slot_set_list_except(&receiver->unconfirmed, &poses->sources.senders.streaming, slots);
    bool is_clear = !context_link(poses->context, receiver->slot).has_reliable_unsent;
    for (size_t i = 0; i < count; i++) {
        if (receiver_owe_again(receiver, &poses->sources.senders, slots[i])) {
            scheduler_wake(poses->scheduler, receiver->slot);
        }
        if (is_clear) {
            slot_set_remove(&receiver->unconfirmed, slots[i]);
        }
    }
    if (receiver->was_link_clear) {
        receiver->unconfirmed = (SlotSet){0};
    }
    receiver->was_link_clear = is_clear;
    uint64_t wait_us = is_clear ? RESEND_SECOND_WAIT_US : RESEND_LONG_WAIT_US;
    receiver->resend_us =
        slot_set_is_empty(&receiver->unconfirmed) ? NEVER_US : poses->context->now_us + wait_us;
}

static void apply_ack(Poses *poses, PoseReceiver *receiver) {
    DelaySample delay;
    if (receiver_apply_ack(receiver, &delay)) {
        scheduler_note_delay(poses->scheduler, receiver->slot, delay);
    }
}

// Returns how many states it sent.
static size_t catch_up(Poses *poses, PoseReceiver *receiver) {
    const RelayContext *context = poses->context;
    if (receiver->resend_us <= context->now_us) {
        resend_unconfirmed(poses, receiver);
    }
    if (receiver->loss_check_us <= context->now_us) {
        apply_ack(poses, receiver);
        if (receiver_check_losses(receiver, context)) {
            scheduler_wake(poses->scheduler, receiver->slot);
        }
    }
    timers_set(&poses->catch_ups, receiver->slot,
               MIN_OF(receiver->resend_us, receiver->loss_check_us));
    size_t count = 0;
    for (uint16_t slot = 0; slot_set_next(&receiver->state_owed, &slot); slot++, count++) {
        uint8_t record[STATE_RECORD_SIZE_MAX];
        Stream stream = stream_writer(record, sizeof record);
        PoseState state = sender_state(&poses->sources.senders, slot);
        pose_state_write(&stream, &state);
        context->callbacks.send_reliable(context->callbacks.context, receiver->slot, slot, record,
                                         stream.at);
        slot_set_remove(&receiver->state_owed, slot);
    }
    return count;
}

static uint64_t update(void *stream) {
    Poses *poses = stream;
    senders_update(&poses->sources.senders);
    publish(poses);
    Timer due;
    size_t done = 0;
    while (done < SLICE_STATES && timers_take(&poses->catch_ups, poses->context->now_us, &due)) {
        done += 1 + catch_up(poses, poses->receivers[due.slot]);
    }
    return MIN_OF(timers_next_us(&poses->sources.senders.timers),
                  timers_next_us(&poses->catch_ups));
}

static bool receive(void *stream, uint16_t slot, const Record *record) {
    Poses *poses = stream;
    if (record->type != POSE_RECORD_FOLLOW && record->type != POSE_RECORD_ACK) {
        return sender_receive(&poses->sources.senders, slot, record);
    }
    PoseReceiver *receiver = poses->receivers[slot];
    PoseRequest request;
    bool is_whole = pose_request_read(record, &request);
    if (is_whole && record->type == POSE_RECORD_ACK) {
        receiver_hold_ack(receiver, request.ack, context_now_ms(poses->context));
    } else if (is_whole) {
        priority_follow(&receiver->priority, &request.follow, poses->context->now_us);
    }
    return false;
}

static bool fill(void *stream, const StreamTurn *turn, Burst *burst) {
    Poses *poses = stream;
    PoseReceiver *receiver = poses->receivers[turn->slot];
    filling_prefetch(receiver, 0);
    apply_ack(poses, receiver);
    uint64_t loss_check_us = receiver->loss_check_us;
    bool is_done = filling_fill(receiver, &poses->sources, turn, burst);
    if (receiver->loss_check_us < loss_check_us) {
        timers_set(&poses->catch_ups, turn->slot, receiver->loss_check_us);
    }
    return is_done;
}

static void prefetch(const void *stream, uint16_t slot, int turns_ahead) {
    const Poses *poses = stream;
    filling_prefetch(poses->receivers[slot], turns_ahead);
}

const StreamKind POSE_STREAM = {
    .first_record = POSE_RECORD_PLAIN_BODY,
    .last_record = POSE_RECORD_ACK,
    .share_max = 1,
    .create = create,
    .destroy = destroy,
    .receive = receive,
    .fill = fill,
    .join = join,
    .leave = leave,
    .moved = moved,
    .interest_changed = interest_changed,
    .rules_changed = rules_changed,
    .update = update,
    .prefetch = prefetch,
};

void poses_prefetch_sender(const Poses *poses, uint16_t slot) {
    sender_prefetch(&poses->sources.senders, slot);
    __builtin_prefetch(poses->receivers[slot]); // for the acknowledgement that comes with it
}

bool poses_reach(const Poses *poses, uint16_t slot, Reach *reach) {
    return sender_reach(&poses->sources.senders, slot, reach);
}

RelayCounters poses_totals(const Poses *poses) {
    return poses->sources.senders.totals;
}

RelayPlayerStatus poses_status(const Poses *poses, uint16_t slot) {
    RelayPlayerStatus status = sender_status(&poses->sources.senders, slot);
    status.counters.poses_delivered = poses->receivers[slot]->poses_delivered;
    return status;
}
