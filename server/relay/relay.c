#include "server/relay/relay.h"

#include "base/memory.h"
#include "server/relay/scheduler/scheduler.h"
#include "server/relay/streams/faces/faces.h"
#include "server/relay/streams/messages/messages.h"
#include "server/relay/streams/objects/objects.h"
#include "server/relay/streams/poses/poses.h"
#include "server/relay/streams/voice/voice.h"

#include <assert.h>
#include <stdlib.h>

// In the order of their priority. Poses come last, since they can use any budget up.
enum {
    STREAM_VOICE,
    STREAM_FACES,
    STREAM_MESSAGES,
    STREAM_OBJECTS,
    STREAM_POSES,
    STREAM_COUNT
};

static const StreamKind *const STREAM_KINDS[STREAM_COUNT] = {
    [STREAM_VOICE] = &VOICE_STREAM,      [STREAM_FACES] = &FACE_STREAM,
    [STREAM_MESSAGES] = &MESSAGE_STREAM, [STREAM_OBJECTS] = &OBJECT_STREAM,
    [STREAM_POSES] = &POSE_STREAM,
};

struct Relay {
    RelayContext context;
    RelayStream streams[STREAM_COUNT];
    Scheduler *scheduler;
    Interest interest;
};

static void tell_streams(void *listener, InterestChange change, uint16_t viewer, uint16_t subject) {
    const Relay *relay = listener;
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (STREAM_KINDS[i]->interest_changed) {
            STREAM_KINDS[i]->interest_changed(relay->streams[i].state, change, viewer, subject);
        }
    }
}

Relay *relay_create(const RelayDef *def) {
    Relay *relay = memory_alloc(1, sizeof *relay);
    relay->context =
        (RelayContext){.rules = def->rules, .callbacks = def->callbacks, .load.share = 1};
    interest_init(&relay->interest, &relay->context, tell_streams, relay);
    relay->scheduler = scheduler_create(&relay->context, relay->streams, STREAM_COUNT);
    StreamDef stream_def = {&relay->context, &relay->interest, relay->scheduler};
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        relay->streams[i] = (RelayStream){STREAM_KINDS[i], STREAM_KINDS[i]->create(&stream_def)};
    }
    return relay;
}

void relay_destroy(Relay *relay) {
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        STREAM_KINDS[i]->destroy(relay->streams[i].state);
    }
    scheduler_destroy(relay->scheduler);
    interest_free(&relay->interest);
    free(relay);
}

void relay_set_rules(Relay *relay, const RelayRules *rules) {
    RelayRules was = relay->context.rules;
    relay->context.rules = *rules;
    if (rules->view_range_m != was.view_range_m) {
        interest_apply_range(&relay->interest);
    }
    if (rules->total_budget_kbit_per_s != was.total_budget_kbit_per_s) {
        relay->context.load.cap = (Rate){0}; // a debt to a low cap could last for minutes
    }
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (STREAM_KINDS[i]->rules_changed) {
            STREAM_KINDS[i]->rules_changed(relay->streams[i].state);
        }
    }
}

void relay_set_time(Relay *relay, uint64_t now_us) {
    relay->context.now_us = now_us;
    load_set_time(&relay->context.load, now_us);
}

uint64_t relay_update(Relay *relay) {
    interest_update(&relay->interest);
    uint64_t next_us = interest_next_us(&relay->interest);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (STREAM_KINDS[i]->update) {
            uint64_t stream_us = STREAM_KINDS[i]->update(relay->streams[i].state);
            next_us = MIN_OF(next_us, stream_us);
        }
    }
    scheduler_send_due(relay->scheduler);
    next_us = MIN_OF(next_us, scheduler_next_us(relay->scheduler));
    return MAX_OF(next_us, relay->context.now_us);
}

void relay_join(Relay *relay, uint16_t slot, uint32_t player_id, uint32_t space, Root root) {
    relay->context.load.player_count++;
    interest_join(&relay->interest, slot, player_id);
    scheduler_join(relay->scheduler, slot);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (STREAM_KINDS[i]->join) {
            STREAM_KINDS[i]->join(relay->streams[i].state, slot);
        }
    }
    relay_move(relay, slot, space, root, true);
}

void relay_leave(Relay *relay, uint16_t slot) {
    interest_leave(&relay->interest, slot);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (STREAM_KINDS[i]->leave) {
            STREAM_KINDS[i]->leave(relay->streams[i].state, slot);
        }
    }
    scheduler_leave(relay->scheduler, slot);
    relay->context.load.player_count--;
}

void relay_move(Relay *relay, uint16_t slot, uint32_t space, Root root, bool jumped) {
    Root was = interest_root(&relay->interest, slot);
    jumped = jumped || space != relay->interest.grid.places[slot].space;
    if (!jumped && position_equal(root.position, was.position) && root.yaw == was.yaw) {
        return;
    }
    interest_move(&relay->interest, slot, space, root, jumped);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (STREAM_KINDS[i]->moved) {
            STREAM_KINDS[i]->moved(relay->streams[i].state, slot, jumped);
        }
    }
}

void relay_set_hidden(Relay *relay, uint16_t viewer, uint16_t subject, bool hidden) {
    interest_set_hidden(&relay->interest, viewer, subject, hidden);
}

void relay_seat_voice(Relay *relay, uint16_t slot, VoiceSeat seat) {
    assert(relay->interest.sets[slot]);
    voices_seat(relay->streams[STREAM_VOICE].state, slot, seat);
}

VoiceCounters relay_voice_counters(const Relay *relay) {
    return voices_counters(relay->streams[STREAM_VOICE].state);
}

bool relay_is_synced(const Relay *relay, uint16_t slot) {
    return slot_set_is_empty(&relay->interest.sets[slot]->unannounced);
}

size_t relay_viewers(const Relay *relay, uint16_t slot, uint16_t *viewers) {
    return slot_set_list(&relay->interest.sets[slot]->seen_by, viewers);
}

void relay_prefetch(const Relay *relay, uint16_t slot) {
    poses_prefetch_sender(relay->streams[STREAM_POSES].state, slot);
}

bool relay_receive(Relay *relay, uint16_t slot, const Record *record) {
    assert(relay->interest.sets[slot]);
    if (scheduler_receive(relay->scheduler, slot, record)) {
        return false;
    }
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        const StreamKind *kind = STREAM_KINDS[i];
        if (record->type >= kind->first_record && record->type <= kind->last_record) {
            return kind->receive(relay->streams[i].state, slot, record) && i == STREAM_POSES;
        }
    }
    return false;
}

void relay_post(Relay *relay, uint16_t viewer, const uint8_t *record, size_t size) {
    message_stream_post(relay->streams[STREAM_MESSAGES].state, viewer, record, size);
}

void relay_move_object(Relay *relay, uint16_t owner, const ObjectMovedMessage *moved) {
    object_stream_put(relay->streams[STREAM_OBJECTS].state, owner, moved);
}

bool relay_reach(const Relay *relay, uint16_t slot, Reach *reach) {
    return poses_reach(relay->streams[STREAM_POSES].state, slot, reach);
}

RelayCounters relay_counters(const Relay *relay) {
    RelayCounters counters = poses_totals(relay->streams[STREAM_POSES].state);
    scheduler_read_totals(relay->scheduler, &counters);
    return counters;
}

RelayPlayerStatus relay_player_status(const Relay *relay, uint16_t slot) {
    RelayPlayerStatus status = poses_status(relay->streams[STREAM_POSES].state, slot);
    scheduler_read_status(relay->scheduler, slot, &status);
    status.sees = relay->interest.sets[slot]->sees_count;
    status.seen_by = relay->interest.viewer_counts[slot];
    return status;
}

const char *relay_refusal_word(PoseRefusal refusal) {
    static const char *const WORDS[POSE_REFUSAL_COUNT] = {"legacy", "notOwner", "malformed",
                                                          "clock",  "order",    "rate"};
    assert(refusal < POSE_REFUSAL_COUNT);
    return WORDS[refusal];
}
