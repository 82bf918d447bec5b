#include "server/relay/streams/faces/faces.h"

#include "base/memory.h"
#include "protocol/face.h"
#include "server/relay/scheduler/scheduler.h"
#include "server/relay/streams/shortlist.h"

#include <stdlib.h>

#define FACE_RATE ((RateLimit){.interval_us = 25 * US_PER_MS, .burst = 8})
#define STALE_US US_PER_S           // a sender repeats a still face well within this
#define CHOICE_US (250 * US_PER_MS) // the longest that a receiver's choice of faces stands
#define INCUMBENT_SHARE 0.8f        // of its squared distance, so that no face flickers at the edge

enum {
    FACES_SEEN_MAX = 12
};

typedef struct {
    uint32_t count; // it goes on through the slot's players, since receivers count by it
    uint16_t time_ms;
    uint16_t size;
    uint64_t received_us;
    Rate rate;
    uint8_t record[FACE_RECORD_SIZE_MAX];
} FaceSender;

typedef struct {
    uint64_t choose_us;
    Shortlist faces;
} FaceReceiver;

typedef struct {
    RelayContext *context;
    const Interest *interest;
    Scheduler *scheduler;
    SlotSet senders_with_faces;
    FaceSender senders[SLOT_SET_SIZE];
    FaceReceiver receivers[SLOT_SET_SIZE];
} Faces;

static void *create(const StreamDef *def) {
    Faces *faces = memory_alloc(1, sizeof *faces);
    faces->context = def->context;
    faces->interest = def->interest;
    faces->scheduler = def->scheduler;
    return faces;
}

static void leave(void *stream, uint16_t slot) {
    Faces *faces = stream;
    slot_set_remove(&faces->senders_with_faces, slot);
    faces->senders[slot] = (FaceSender){.count = faces->senders[slot].count};
    faces->receivers[slot] = (FaceReceiver){0};
}

static void interest_changed(void *stream, InterestChange change, uint16_t viewer,
                             uint16_t subject) {
    Faces *faces = stream;
    if (change != INTEREST_ENTERED && slot_set_has(&faces->senders_with_faces, subject)) {
        faces->receivers[viewer].choose_us = 0;
    }
}

static bool is_stale(const Faces *faces, const FaceSender *sender) {
    return sender->size == 0 || faces->context->now_us - sender->received_us >= STALE_US;
}

static bool receive(void *stream, uint16_t slot, const Record *record) {
    Faces *faces = stream;
    FaceSender *sender = &faces->senders[slot];
    FaceFrame frame;
    if (!face_frame_read(record, &frame) ||
        (!is_stale(faces, sender) && (int16_t)(frame.time_ms - sender->time_ms) <= 0) ||
        !rate_allow(&sender->rate, FACE_RATE, faces->context->now_us)) {
        return false;
    }
    frame.player_id = faces->interest->sets[slot]->player_id;
    sender->size = (uint16_t)face_frame_write(FACE_RECORD_SEEN, frame, sender->record);
    sender->count++;
    sender->time_ms = frame.time_ms;
    sender->received_us = faces->context->now_us;
    slot_set_add(&faces->senders_with_faces, slot);
    scheduler_wake_all(faces->scheduler, &faces->interest->sets[slot]->seen_by);
    return true;
}

static void choose_faces(Faces *faces, uint16_t slot) {
    FaceReceiver *receiver = &faces->receivers[slot];
    float range_mm = faces->context->rules.face_range_m * 1000;
    uint16_t senders[SLOT_SET_SIZE];
    size_t count = slot_set_list_common(&faces->senders_with_faces,
                                        &faces->interest->sets[slot]->sees, senders);
    Shortlist chosen = {0};
    for (size_t i = 0; i < count; i++) {
        float cost = interest_distance_squared_mm(faces->interest, slot, senders[i]);
        float least = cost * INCUMBENT_SHARE;
        const FaceSender *sender = &faces->senders[senders[i]];
        if (least >= range_mm * range_mm || !shortlist_wants(&chosen, FACES_SEEN_MAX, least) ||
            is_stale(faces, sender)) {
            continue;
        }
        const Pick *held = shortlist_find(&receiver->faces, senders[i]);
        if (held) {
            shortlist_add(&chosen, FACES_SEEN_MAX, (Pick){senders[i], least, .next = held->next});
        } else if (cost < range_mm * range_mm) {
            shortlist_add(&chosen, FACES_SEEN_MAX,
                          (Pick){senders[i], cost, .next = sender->count - 1});
        }
    }
    receiver->faces = chosen;
    receiver->choose_us = faces->context->now_us + CHOICE_US;
}

static bool fill(void *stream, const StreamTurn *turn, Burst *burst) {
    Faces *faces = stream;
    if (slot_set_is_empty(&faces->senders_with_faces)) {
        return true;
    }
    FaceReceiver *receiver = &faces->receivers[turn->slot];
    if (faces->context->now_us >= receiver->choose_us) {
        choose_faces(faces, turn->slot);
    }
    for (uint32_t i = 0; i < receiver->faces.count; i++) {
        Pick *pick = &receiver->faces.picks[i];
        const FaceSender *sender = &faces->senders[pick->slot];
        if (pick->next != sender->count && !is_stale(faces, sender)) {
            if (!burst_add(burst, sender->record, sender->size)) {
                return false;
            }
            load_count_offered(&faces->context->load, 1);
        }
        pick->next = sender->count;
    }
    return true;
}

const StreamKind FACE_STREAM = {.first_record = FACE_RECORD_SENT,
                                .last_record = FACE_RECORD_SENT,
                                .share_max = 0.2f,
                                .create = create,
                                .destroy = free,
                                .receive = receive,
                                .fill = fill,
                                .leave = leave,
                                .interest_changed = interest_changed};
