#include "server/relay/streams/poses/poses.h"

#include "base/memory.h"
#include "server/relay/scheduler/scheduler.h"
#include "server/relay/streams/poses/receiver.h"

#include <stdlib.h>

// Before sending again the entries that may have overtaken their announcements or been lost.
#define RESEND_WAIT_US (100 * US_PER_MS)
#define RESEND_LONG_WAIT_US (2 * US_PER_S)

enum {
    STATE_RECORD_SIZE_MAX = 16,
    SLICE_STATES = 2048 // the most that one update sends
};

struct Poses {
    RelayContext *context;
    const Interest *interest;
    Scheduler *scheduler;
    PoseSenders senders;
    PoseReceiver *receivers[SLOT_SET_SIZE];
    Timers catch_ups; // of receivers who are owed states, or every entry again
};

static void *create(const StreamDef *def) {
    Poses *poses = memory_alloc(1, sizeof *poses);
    poses->context = def->context;
    poses->interest = def->interest;
    poses->scheduler = def->scheduler;
    senders_init(&poses->senders, def->context, def->interest);
    return poses;
}

static void destroy(void *stream) {
    Poses *poses = stream;
    for (size_t slot = 0; slot < COUNT_OF(poses->receivers); slot++) {
        free(poses->receivers[slot]);
    }
    senders_free(&poses->senders);
    free(poses);
}

static void join(void *stream, uint16_t slot) {
    Poses *poses = stream;
    sender_join(&poses->senders, slot);
    PoseReceiver *receiver = poses->receivers[slot] = memory_alloc(1, sizeof *receiver);
    receiver->slot = slot;
    receiver->sets = poses->interest->sets[slot];
    receiver->resend_us = NEVER_US;
}

static void leave(void *stream, uint16_t slot) {
    Poses *poses = stream;
    sender_leave(&poses->senders, slot);
    timers_cancel(&poses->catch_ups, slot);
    free(poses->receivers[slot]);
    poses->receivers[slot] = NULL;
}

static void moved(void *stream, uint16_t slot, bool jumped) {
    Poses *poses = stream;
    sender_moved(&poses->senders, slot, jumped);
    if (jumped) {
        receiver_unrank(poses->receivers[slot]);
    }
}

static void rules_changed(void *stream) {
    Poses *poses = stream;
    if (poses->context->rules.use_legacy_hand_pose) {
        for (uint16_t slot = 0; slot_set_next(&poses->interest->grid.members, &slot); slot++) {
            sender_stop_body(&poses->senders, slot);
        }
    }
}

static void owe_resend(Poses *poses, PoseReceiver *receiver, uint64_t wait_us) {
    receiver->resend_us = MIN_OF(receiver->resend_us, poses->context->now_us + wait_us);
    timers_set(&poses->catch_ups, receiver->slot, receiver->resend_us);
}

static void datagrams_lost(void *stream, uint16_t slot) {
    Poses *poses = stream;
    owe_resend(poses, poses->receivers[slot], RESEND_LONG_WAIT_US);
}

static void interest_changed(void *stream, InterestChange change, uint16_t viewer,
                             uint16_t subject) {
    Poses *poses = stream;
    PoseReceiver *receiver = poses->receivers[viewer];
    if (change == INTEREST_LEFT) {
        slot_set_remove(&receiver->state_owed, subject);
        if (slot_set_has(&receiver->is_ranked, subject)) {
            receiver_unrank(receiver);
        }
        return;
    }
    receiver_notice(receiver, &poses->senders, subject);
    owe_resend(poses, receiver, change == INTEREST_ENTERED ? RESEND_WAIT_US : RESEND_LONG_WAIT_US);
    if (change == INTEREST_ENTERED) {
        // The announcement has the root. The pose follows with the resend, if not before.
        receiver->sent[subject] = poses->senders.versions[subject];
        PoseState state = sender_state(&poses->senders, subject);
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

// Wakes the viewers of everyone who changed. A move and a pose that came together leave together.
static void publish(Poses *poses) {
    PoseSenders *senders = &poses->senders;
    for (uint16_t slot = 0; slot_set_next(&senders->changed, &slot); slot++) {
        slot_set_remove(&senders->changed, slot);
        slot_set_remove(&senders->posed, slot);
        if (slot_set_has(&senders->state_changed, slot)) {
            slot_set_remove(&senders->state_changed, slot);
            owe_state(poses, slot);
        }
        load_count_offered(&poses->context->load, poses->interest->viewer_counts[slot]);
        // Someone is nearest to everyone, so the fine entry is made now, while the pose is at hand.
        sender_encode(senders, slot, POSE_DETAIL_FINE);
        scheduler_wake_all(poses->scheduler, &poses->interest->sets[slot]->seen_by);
    }
}

// Returns how many states it sent.
static size_t catch_up(Poses *poses, PoseReceiver *receiver) {
    const RelayContext *context = poses->context;
    if (receiver->resend_us <= context->now_us) {
        receiver->resend_us = NEVER_US;
        if (receiver_owe_all(receiver, &poses->senders)) {
            scheduler_wake(poses->scheduler, receiver->slot);
        }
        // While announcements may still be on their way, the entries can overtake them again.
        if (context_link(context, receiver->slot).has_reliable_unsent) {
            receiver->resend_us = context->now_us + RESEND_LONG_WAIT_US;
        }
    }
    timers_set(&poses->catch_ups, receiver->slot, receiver->resend_us);
    size_t count = 0;
    for (uint16_t slot = 0; slot_set_next(&receiver->state_owed, &slot); slot++, count++) {
        uint8_t record[STATE_RECORD_SIZE_MAX];
        Stream stream = stream_writer(record, sizeof record);
        PoseState state = sender_state(&poses->senders, slot);
        pose_state_write(&stream, &state);
        context->callbacks.send_reliable(context->callbacks.context, receiver->slot, slot, record,
                                         stream.at);
        slot_set_remove(&receiver->state_owed, slot);
    }
    return count;
}

static uint64_t update(void *stream) {
    Poses *poses = stream;
    senders_update(&poses->senders);
    publish(poses);
    Timer due;
    size_t done = 0;
    while (done < SLICE_STATES && timers_take(&poses->catch_ups, poses->context->now_us, &due)) {
        done += 1 + catch_up(poses, poses->receivers[due.slot]);
    }
    return MIN_OF(timers_next_us(&poses->senders.timers), timers_next_us(&poses->catch_ups));
}

static bool receive(void *stream, uint16_t slot, const Record *record) {
    Poses *poses = stream;
    if (record->type == POSE_RECORD_FOLLOW) {
        PoseRequest request;
        if (pose_request_read(record, &request)) {
            poses->receivers[slot]->follow = request.follow;
            receiver_rank_soon(poses->receivers[slot], &poses->senders);
        }
        return false;
    }
    // With time to spare, even poses that arrive together are each delivered.
    if (!load_is_busy(&poses->context->load) && slot_set_has(&poses->senders.posed, slot)) {
        update(poses);
        scheduler_send_due(poses->scheduler);
    }
    return sender_receive(&poses->senders, slot, record);
}

static bool fill(void *stream, const StreamTurn *turn, Burst *burst) {
    Poses *poses = stream;
    return receiver_fill(poses->receivers[turn->slot], &poses->senders, turn, burst);
}

static void prefetch(const void *stream, uint16_t slot, int turns_ahead) {
    const Poses *poses = stream;
    receiver_prefetch(poses->receivers[slot], &poses->senders, turns_ahead);
}

const StreamKind POSE_STREAM = {
    .first_record = POSE_RECORD_PLAIN_BODY,
    .last_record = POSE_RECORD_FOLLOW,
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
    .datagrams_lost = datagrams_lost,
    .update = update,
    .prefetch = prefetch,
};

void poses_prefetch_sender(const Poses *poses, uint16_t slot) {
    sender_prefetch(&poses->senders, slot);
}

bool poses_reach(const Poses *poses, uint16_t slot, Reach *reach) {
    return sender_reach(&poses->senders, slot, reach);
}

RelayCounters poses_totals(const Poses *poses) {
    return poses->senders.totals;
}

RelayPlayerStatus poses_status(const Poses *poses, uint16_t slot) {
    RelayPlayerStatus status = sender_status(&poses->senders, slot);
    status.counters.poses_delivered = poses->receivers[slot]->poses_delivered;
    return status;
}
