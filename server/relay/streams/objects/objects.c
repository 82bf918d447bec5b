// Nothing is kept for each pair of receiver and object. Moves are numbered as they come. Each tier
// of distance has half the rate of the one before, and an object notes its newest move that counts
// for each tier. A receiver is owed those that are newer than their last turn.
#include "server/relay/streams/objects/objects.h"

#include "base/memory.h"
#include "base/vectorise.h"
#include "protocol/message.h"
#include "server/relay/scheduler/scheduler.h"

#include <assert.h>
#include <stdlib.h>

#define NEAREST_TIER_MM 6000.0f // each further one reaches twice as far
#define IDLE_US US_PER_S        // after which an object is forgotten

enum {
    TIER_COUNT = 5,
    NOT_OWED = TIER_COUNT,
    GROUP_OBJECTS = 32,
    OBJECT_RECORD_SIZE_MAX = 34
};

// What each turn reads of every moving object, laid out to be judged many at once.
typedef struct {
    float position_mm[3][GROUP_OBJECTS];
    uint32_t numbers[TIER_COUNT][GROUP_OBJECTS]; // they wrap
} MotionGroup;

typedef struct {
    uint32_t object_id;
    uint16_t owner;
    uint64_t counted_us[TIER_COUNT];
    uint8_t size;
    uint8_t record[OBJECT_RECORD_SIZE_MAX];
} Motion;

typedef struct {
    uint32_t served[TIER_COUNT]; // the last number at the time
    size_t first;                // where to start looking, so that all share a budget that is short
} ObjectReceiver;

typedef struct {
    StreamDef def;
    uint32_t last_number;
    ARRAY(Motion) motions;
    ARRAY(MotionGroup) groups; // beside them; only its capacity counts
    Map indices;               // by object
    uint64_t sweep_us;
    ARRAY(uint8_t) tiers; // of the turn in hand, likewise
    ObjectReceiver receivers[SLOT_SET_SIZE];
} ObjectStream;

static void *create(const StreamDef *def) {
    ObjectStream *stream = memory_alloc(1, sizeof *stream);
    stream->def = *def;
    return stream;
}

static void destroy(void *state) {
    ObjectStream *stream = state;
    free(stream->tiers.items);
    free(stream->motions.items);
    free(stream->groups.items);
    map_free(&stream->indices);
    free(stream);
}

void object_stream_put(void *state, uint16_t owner, const ObjectMovedMessage *moved) {
    ObjectStream *stream = state;
    size_t index = stream->motions.count;
    bool is_new = !map_get(&stream->indices, &moved->object_id, sizeof moved->object_id, &index);
    if (is_new) {
        map_put(&stream->indices, &moved->object_id, sizeof moved->object_id, index);
        ARRAY_PUSH(&stream->motions, (Motion){.object_id = moved->object_id});
        ARRAY_RESERVE(&stream->groups, index / GROUP_OBJECTS + 1);
        ARRAY_RESERVE(&stream->tiers, (index / GROUP_OBJECTS + 1) * GROUP_OBJECTS);
    }
    Motion *motion = &stream->motions.items[index];
    MotionGroup *group = &stream->groups.items[index / GROUP_OBJECTS];
    Stream record = stream_writer(motion->record, sizeof motion->record);
    message_write(&record, &(Message){MESSAGE_OBJECT_MOVED, .object_moved = *moved});
    assert(!record.failed);
    motion->size = (uint8_t)record.at;

    motion->owner = owner;
    for (int axis = 0; axis < 3; axis++) {
        group->position_mm[axis][index % GROUP_OBJECTS] = (float)moved->transform.position.mm[axis];
    }
    uint64_t now_us = stream->def.context->now_us;
    stream->last_number++;
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        // Half an interval early, or jitter would make it miss by a whole one.
        uint64_t gap_us = ((UINT64_C(2) << tier) - 1) * OBJECT_SEND_INTERVAL_MS * US_PER_MS / 2;
        if (tier == 0 || is_new || now_us >= motion->counted_us[tier] + gap_us) {
            group->numbers[tier][index % GROUP_OBJECTS] = stream->last_number;
            motion->counted_us[tier] = now_us;
        }
    }
    scheduler_wake_all(stream->def.scheduler, &stream->def.interest->sets[owner]->seen_by);
}

// Gives each object its tier, as seen from `from`, or NOT_OWED. `last` is the newest number.
VECTORISED static void judge_group(const MotionGroup *restrict group, Position from, uint32_t last,
                                   const uint32_t *restrict served, uint8_t *restrict tiers) {
    for (int i = 0; i < GROUP_OBJECTS; i++) {
        float x = group->position_mm[0][i] - (float)from.mm[0];
        float y = group->position_mm[1][i] - (float)from.mm[1];
        float z = group->position_mm[2][i] - (float)from.mm[2];
        float squared = x * x + y * y + z * z;
        int32_t tier = 0;
        int32_t owed = last - group->numbers[0][i] < last - served[0];
#pragma GCC unroll 4
        for (int next = 1; next < TIER_COUNT; next++) {
            int32_t is_past =
                squared > NEAREST_TIER_MM * NEAREST_TIER_MM * (float)(1 << 2 * (next - 1));
            tier += is_past;
            owed = (owed & ~is_past) |
                   (is_past & (last - group->numbers[next][i] < last - served[next]));
        }
        tiers[i] = (uint8_t)(owed ? tier : NOT_OWED);
    }
}

// Adds what is owed in this tier, of the objects from `start` and before `end`. Returns false if
// the room ran out.
static bool add_tier(ObjectStream *stream, uint16_t slot, int tier, size_t start, size_t end,
                     Burst *burst) {
    const SlotSet *sees = &stream->def.interest->sets[slot]->sees;
    const uint8_t *tiers = stream->tiers.items;
    for (const uint8_t *at; (at = memchr(tiers + start, tier, end - start)); start++) {
        start = (size_t)(at - tiers);
        const Motion *motion = &stream->motions.items[start];
        if (slot_set_has(sees, motion->owner) && !burst_add(burst, motion->record, motion->size)) {
            stream->receivers[slot].first = start;
            return false;
        }
    }
    return true;
}

// The tier in which the room runs out loses the rest of its moves. Those beyond it stay owed.
static bool fill(void *state, const StreamTurn *turn, Burst *burst) {
    ObjectStream *stream = state;
    ObjectReceiver *receiver = &stream->receivers[turn->slot];
    size_t count = stream->motions.count;
    if (count == 0 || receiver->served[TIER_COUNT - 1] == stream->last_number) {
        return true;
    }
    Position from = interest_root(stream->def.interest, turn->slot).position;
    for (size_t at = 0; at < count; at += GROUP_OBJECTS) {
        judge_group(&stream->groups.items[at / GROUP_OBJECTS], from, stream->last_number,
                    receiver->served, stream->tiers.items + at);
    }
    size_t first = receiver->first % count;
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        const uint8_t *before = burst->at;
        bool has_all = add_tier(stream, turn->slot, tier, first, count, burst) &&
                       add_tier(stream, turn->slot, tier, 0, first, burst);
        if (has_all || burst->at != before) {
            receiver->served[tier] = stream->last_number;
        }
        if (!has_all) {
            return false;
        }
    }
    return true;
}

// The last object takes its place.
static void forget(ObjectStream *stream, size_t index) {
    uint32_t *object_id = &stream->motions.items[index].object_id;
    map_remove(&stream->indices, object_id, sizeof *object_id);
    size_t last = --stream->motions.count;
    stream->motions.items[index] = stream->motions.items[last];
    MotionGroup *to = &stream->groups.items[index / GROUP_OBJECTS];
    const MotionGroup *from = &stream->groups.items[last / GROUP_OBJECTS];
    for (int axis = 0; axis < 3; axis++) {
        to->position_mm[axis][index % GROUP_OBJECTS] =
            from->position_mm[axis][last % GROUP_OBJECTS];
    }
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        to->numbers[tier][index % GROUP_OBJECTS] = from->numbers[tier][last % GROUP_OBJECTS];
    }
    if (index < last) {
        map_put(&stream->indices, object_id, sizeof *object_id, index);
    }
}

static void join(void *state, uint16_t slot) {
    ObjectStream *stream = state;
    for (int tier = 0; tier < TIER_COUNT; tier++) {
        stream->receivers[slot].served[tier] = stream->last_number;
    }
}

static void leave(void *state, uint16_t slot) {
    ObjectStream *stream = state;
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
        for (size_t i = stream->motions.count; i-- > 0;) {
            if (now_us >= stream->motions.items[i].counted_us[0] + IDLE_US) {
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
                                  .join = join,
                                  .leave = leave,
                                  .update = update};
