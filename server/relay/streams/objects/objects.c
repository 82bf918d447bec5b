// Nothing is kept for each pair of receiver and object. Moves are numbered as they come. Each tier
// of distance has half the rate of the one before, and an object notes its newest move that counts
// for each tier. A receiver is owed those that are newer than their last turn.
#include "server/relay/streams/objects/objects.h"

#include "base/memory.h"
#include "protocol/message.h"
#include "server/relay/scheduler/scheduler.h"

#include <assert.h>
#include <stdlib.h>

#define NEAREST_TIER_MM 6000.0f // each further one reaches twice as far
#define IDLE_US US_PER_S        // after which an object is forgotten

enum {
    TIER_COUNT = 5,
    OBJECT_RECORD_SIZE_MAX = 34
};

// What each turn reads of every moving object.
typedef struct {
    float position_mm[3];
    uint16_t owner;
    uint64_t numbers[TIER_COUNT];
} Motion;

typedef struct {
    uint32_t object_id;
    uint64_t counted_us[TIER_COUNT];
    uint8_t size;
    uint8_t record[OBJECT_RECORD_SIZE_MAX];
} MotionDetails;

typedef struct {
    uint64_t served[TIER_COUNT]; // the last number at the time
    size_t first;                // where to start looking, so that all share a budget that is short
} ObjectReceiver;

typedef struct {
    StreamDef def;
    uint64_t last_number;
    ARRAY(Motion) motions;
    ARRAY(MotionDetails) details; // beside them
    Map indices;                  // by object
    uint64_t sweep_us;
    ARRAY(uint32_t) owed[TIER_COUNT]; // of the turn in hand
    ObjectReceiver receivers[SLOT_SET_SIZE];
} ObjectStream;

static void *create(const StreamDef *def) {
    ObjectStream *stream = memory_alloc(1, sizeof *stream);
    stream->def = *def;
    return stream;
}

static void destroy(void *state) {
    ObjectStream *stream = state;
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        free(stream->owed[tier].items);
    }
    free(stream->motions.items);
    free(stream->details.items);
    map_free(&stream->indices);
    free(stream);
}

void object_stream_put(void *state, uint16_t owner, const ObjectMovedMessage *moved) {
    ObjectStream *stream = state;
    size_t index = stream->motions.count;
    if (!map_get(&stream->indices, &moved->object_id, sizeof moved->object_id, &index)) {
        map_put(&stream->indices, &moved->object_id, sizeof moved->object_id, index);
        ARRAY_PUSH(&stream->motions, (Motion){0});
        ARRAY_PUSH(&stream->details, (MotionDetails){.object_id = moved->object_id});
    }
    Motion *motion = &stream->motions.items[index];
    MotionDetails *details = &stream->details.items[index];
    Stream record = stream_writer(details->record, sizeof details->record);
    message_write(&record, &(Message){MESSAGE_OBJECT_MOVED, .object_moved = *moved});
    assert(!record.failed);
    details->size = (uint8_t)record.at;

    motion->owner = owner;
    for (int axis = 0; axis < 3; axis++) {
        motion->position_mm[axis] = (float)moved->transform.position.mm[axis];
    }
    uint64_t now_us = stream->def.context->now_us;
    stream->last_number++;
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        // Half an interval early, or jitter would make it miss by a whole one.
        uint64_t gap_us = ((UINT64_C(2) << tier) - 1) * OBJECT_SEND_INTERVAL_MS * US_PER_MS / 2;
        if (tier == 0 || motion->numbers[tier] == 0 ||
            now_us >= details->counted_us[tier] + gap_us) {
            motion->numbers[tier] = stream->last_number;
            details->counted_us[tier] = now_us;
        }
    }
    scheduler_wake_all(stream->def.scheduler, &stream->def.interest->sets[owner]->seen_by);
}

static int tier_of(const Motion *motion, const float from_mm[3]) {
    float squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        float gap = motion->position_mm[axis] - from_mm[axis];
        squared += gap * gap;
    }
    int tier = 0;
    for (int edge = 0; edge < TIER_COUNT - 1; edge++) {
        tier += squared > NEAREST_TIER_MM * NEAREST_TIER_MM * (float)(1 << 2 * edge);
    }
    return tier;
}

static void list_owed(ObjectStream *stream, uint16_t slot) {
    const ObjectReceiver *receiver = &stream->receivers[slot];
    const SlotSet *sees = &stream->def.interest->sets[slot]->sees;
    Position from = interest_root(stream->def.interest, slot).position;
    float from_mm[3] = {(float)from.mm[0], (float)from.mm[1], (float)from.mm[2]};
    size_t count = stream->motions.count;
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        ARRAY_RESERVE(&stream->owed[tier], count);
        stream->owed[tier].count = 0;
    }
    size_t index = receiver->first % count;
    for (size_t left = count; left > 0; left--, index = index + 1 < count ? index + 1 : 0) {
        const Motion *motion = &stream->motions.items[index];
        if (slot_set_has(sees, motion->owner)) {
            int tier = tier_of(motion, from_mm);
            stream->owed[tier].items[stream->owed[tier].count] = (uint32_t)index;
            stream->owed[tier].count += motion->numbers[tier] > receiver->served[tier];
        }
    }
}

// The tier in which the room runs out loses the rest of its moves. Those beyond it stay owed.
static bool fill(void *state, const StreamTurn *turn, Burst *burst) {
    ObjectStream *stream = state;
    ObjectReceiver *receiver = &stream->receivers[turn->slot];
    if (stream->motions.count == 0 || receiver->served[TIER_COUNT - 1] == stream->last_number) {
        return true;
    }
    list_owed(stream, turn->slot);
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        for (size_t i = 0; i < stream->owed[tier].count; i++) {
            const MotionDetails *details = &stream->details.items[stream->owed[tier].items[i]];
            if (!burst_add(burst, details->record, details->size)) {
                receiver->first = stream->owed[tier].items[i];
                receiver->served[tier] = i > 0 ? stream->last_number : receiver->served[tier];
                return false;
            }
        }
        receiver->served[tier] = stream->last_number;
    }
    return true;
}

static void forget(ObjectStream *stream, size_t index) {
    uint32_t *object_id = &stream->details.items[index].object_id;
    map_remove(&stream->indices, object_id, sizeof *object_id);
    stream->motions.items[index] = stream->motions.items[--stream->motions.count];
    stream->details.items[index] = stream->details.items[--stream->details.count];
    if (index < stream->details.count) {
        map_put(&stream->indices, object_id, sizeof *object_id, index);
    }
}

static void leave(void *state, uint16_t slot) {
    ObjectStream *stream = state;
    stream->receivers[slot] = (ObjectReceiver){0};
    for (size_t i = stream->motions.count; i-- > 0;) {
        if (stream->motions.items[i].owner == slot) {
            forget(stream, i);
        }
    }
}

static uint64_t update(void *state) {
    ObjectStream *stream = state;
    uint64_t now_us = stream->def.context->now_us;
    if (now_us >= stream->sweep_us) {
        stream->sweep_us = now_us + IDLE_US;
        for (size_t i = stream->details.count; i-- > 0;) {
            if (now_us >= stream->details.items[i].counted_us[0] + IDLE_US) {
                forget(stream, i);
            }
        }
    }
    return stream->motions.count > 0 ? stream->sweep_us : NEVER_US;
}

const StreamKind OBJECT_STREAM = {.share_max = 0.2f,
                                  .create = create,
                                  .destroy = destroy,
                                  .fill = fill,
                                  .leave = leave,
                                  .update = update};
