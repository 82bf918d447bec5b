#include "libgather/core/object_table.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/quat.h>
#include <stdlib.h>
#include <string.h>

// A longer wait between two transforms was a rest, since even the farthest come more often.
#define REST_MS 700.0

static void announce(EventQueue *events, GatherEventType type, const ClientObject *object,
                     uint32_t player_id) {
    GatherObject copy = object->shown;
    copy.kind = event_queue_keep_text(events, copy.kind);
    event_queue_push(events,
                     &(GatherEvent){.type = type,
                                    .player_id = player_id,
                                    .object = event_queue_keep(events, &copy, sizeof copy)});
}

// Returns false, and does nothing, if this or a later transform is known.
static bool add_transform(ClientObject *object, ObjectTransform transform, double now_ms,
                          double time_ms) {
    Timeline *times = &object->times;
    if (times->added > 0) {
        uint32_t newest = timeline_newest(times);
        ObjectTransform last = object->transforms[newest];
        double gap_ms = time_ms - times->times_ms[newest];
        if (gap_ms < 0.5) {
            return false;
        }
        if (gap_ms > REST_MS) {
            *times = (Timeline){0};
            object->transforms[timeline_add(times, now_ms, time_ms - OBJECT_SEND_INTERVAL_MS)] =
                last;
        }
    }
    object->transforms[timeline_add(times, now_ms, time_ms)] = transform;
    position_to_metres(transform.position, object->shown.position);
    rotation_to_floats(transform.rotation, object->shown.rotation);
    return true;
}

static void set_owner(ClientObject *object, const ObjectOwnedMessage *owned) {
    GatherObject *shown = &object->shown;
    object->has_move &= shown->owner_id == owned->player_id;
    shown->owner_id = owned->player_id;
    shown->held = owned->hand[0] != '\0';
    shown->hand = strcmp(owned->hand, "left") == 0 ? GATHER_HAND_LEFT : GATHER_HAND_RIGHT;
    for (int axis = 0; axis < 3; axis++) {
        shown->grip.position[axis] = (float)owned->grip.position.mm[axis] / 1000;
    }
    rotation_to_floats(owned->grip.rotation, shown->grip.rotation);
}

static void leave(RowTable *objects, EventQueue *events, uint32_t object_id) {
    ClientObject *object = table_remove(objects, object_id);
    if (object) {
        announce(events, GATHER_EVENT_OBJECT_LEFT, object, object->shown.owner_id);
        free(object);
    }
}

static bool enter(RowTable *objects, EventQueue *events, const ObjectEnteredMessage *entered,
                  double now_ms, double time_ms) {
    ClientObject model = {.shown = {.size = sizeof model.shown,
                                    .id = entered->state.at.object_id,
                                    .kind = entered->kind,
                                    .can_be_snatched = entered->can_be_snatched}};
    set_owner(&model, &entered->state);
    add_transform(&model, entered->state.at.transform, now_ms, time_ms);
    leave(objects, events, model.shown.id);
    const char **const texts[] = {&model.shown.kind};
    ClientObject *object = table_copy_row(&model, sizeof model, texts, COUNT_OF(texts));
    if (!object || table_count(objects) == ENTITIES_IN_RANGE_MAX ||
        !table_add(objects, object->shown.id, object)) {
        free(object);
        return false;
    }
    announce(events, GATHER_EVENT_OBJECT_ENTERED, object, object->shown.owner_id);
    return true;
}

bool object_table_receive(RowTable *objects, EventQueue *events, const Message *message,
                          double now_ms, double time_ms) {
    if (message->type == MESSAGE_OBJECT_ENTERED) {
        return enter(objects, events, &message->object_entered, now_ms, time_ms);
    }
    // The stream can bring an object before it has entered, and after it has left.
    ClientObject *object = table_find(objects, message->object.object_id);
    if (!object) {
        return true;
    }
    if (message->type == MESSAGE_OBJECT_LEFT) {
        leave(objects, events, object->shown.id);
    } else if (message->type == MESSAGE_OBJECT_OFFERED) {
        announce(events, GATHER_EVENT_OBJECT_OFFERED, object, message->object.player_id);
    } else if (message->type == MESSAGE_OBJECT_OWNED) {
        set_owner(object, &message->object_owned);
        add_transform(object, message->object_owned.at.transform, now_ms, time_ms);
        announce(events, GATHER_EVENT_OBJECT_OWNED, object, object->shown.owner_id);
    } else if (add_transform(object, message->object_moved.transform, now_ms, time_ms)) {
        announce(events, GATHER_EVENT_OBJECT_MOVED, object, object->shown.owner_id);
    }
    return true;
}

void object_table_clear(RowTable *objects, EventQueue *events) {
    while (table_count(objects) > 0) {
        leave(objects, events, objects->entries.items[table_count(objects) - 1].id);
    }
    table_free(objects);
    *objects = (RowTable){0};
}

// It is not extrapolated: a ball would go through the floor at each bounce.
void object_table_play(ClientObject *object, double now_ms, double position[3], float rotation[4]) {
    TimelineCursor cursor = timeline_play(&object->times, now_ms, 0);
    ObjectTransform from = object->transforms[cursor.from];
    ObjectTransform to = object->transforms[cursor.to];
    for (int axis = 0; axis < 3; axis++) {
        double step_mm = (double)to.position.mm[axis] - from.position.mm[axis];
        position[axis] = (from.position.mm[axis] + step_mm * cursor.fraction) / 1000;
    }
    versor start;
    rotation_to_floats(from.rotation, start);
    rotation_to_floats(to.rotation, rotation);
    glm_quat_nlerp(start, rotation, (float)cursor.fraction, rotation);
}
