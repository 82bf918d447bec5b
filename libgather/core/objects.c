// The calls of gather/objects.h.
#include "libgather/core/pose_maths.h"
#include "libgather/core/state.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/quat.h>

uint32_t gather_object_count(const GatherClient *client) {
    return table_count(&client->objects);
}

const GatherObject *gather_object_at(const GatherClient *client, uint32_t index) {
    return table_at(&client->objects, index);
}

const GatherObject *gather_object(const GatherClient *client, uint32_t object_id) {
    return table_find(&client->objects, object_id);
}

// A body and an object are two streams, each with its own rate, losses and delay. Played side by
// side, the object would float about the hand.
static bool put_in_hand(GatherClient *client, const GatherObject *object, double position[3],
                        float rotation[4]) {
    GatherPresence presence = {.size = sizeof presence};
    GatherBodyPose body = {.size = sizeof body};
    GatherHandPose hands = {.size = sizeof hands};
    if (!object->held || !gather_present(client, object->owner_id, &presence, &body, &hands)) {
        return false;
    }
    if (presence.driver == GATHER_DRIVER_BODY) {
        pose_maths_hands_of_body(&body, gather_player(client, object->owner_id)->height_m, &hands);
    }
    if (presence.driver == GATHER_DRIVER_ANIMATION || !hands.hands_active) {
        return false;
    }
    GatherTransform *palm = &hands.palms[object->hand];
    GatherTransform grip = object->grip;
    versor yaw;
    glm_quatv(yaw, presence.yaw, GLM_YUP);
    vec3 offset;
    glm_quat_rotatev(palm->rotation, grip.position, offset);
    glm_vec3_add(palm->position, offset, offset);
    glm_quat_rotatev(yaw, offset, offset);
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = presence.position[axis] + offset[axis];
    }
    versor in_root_space;
    glm_quat_mul(palm->rotation, grip.rotation, in_root_space);
    glm_quat_mul(yaw, in_root_space, rotation);
    return true;
}

bool gather_present_object(GatherClient *client, uint32_t object_id, double position[3],
                           float rotation[4]) {
    ClientObject *object = table_find(&client->objects, object_id);
    if (object && object->has_move) {
        position_to_metres(object->move.position, position);
        rotation_to_floats(object->move.rotation, rotation);
    } else if (object && !put_in_hand(client, &object->shown, position, rotation)) {
        object_table_play(object, client_now_ms(client), position, rotation);
    }
    return object != NULL;
}

GatherResult gather_grab_object(GatherClient *client, uint32_t object_id, GatherHand hand,
                                const GatherTransform *grip) {
    GrabObjectMessage grab = {
        object_id, hand == GATHER_HAND_LEFT ? "left" : "right", {.rotation = ROTATION_IDENTITY}};
    if (grip) {
        const float *at = grip->position;
        grab.grip = (ObjectTransform){position_from_metres((double[]){at[0], at[1], at[2]}),
                                      rotation_from_floats(grip->rotation)};
    }
    if ((unsigned)hand >= GATHER_HAND_COUNT || !position_is_valid(grab.grip.position)) {
        return client_reject_request(client);
    }
    return client_send_message(client, &(Message){MESSAGE_GRAB_OBJECT, .grab_object = grab});
}

static GatherResult send_move(GatherClient *client, const ClientObject *object, bool reliably) {
    uint8_t bytes[UNRELIABLE_MESSAGE_SIZE_MAX];
    Stream record = stream_writer(bytes, sizeof bytes);
    ObjectMovedMessage move = {object->shown.id, gather_server_time_ms(client), object->move};
    message_write(&record, &(Message){MESSAGE_MOVE_OBJECT, .object_moved = move});
    return client_send_records(client, reliably, bytes, record.at);
}

GatherResult gather_move_object(GatherClient *client, uint32_t object_id, const double position[3],
                                const float rotation[4]) {
    ObjectTransform transform = {position_from_metres(position), rotation_from_floats(rotation)};
    if (!position_is_valid(transform.position) || !rotation_is_valid(transform.rotation)) {
        return GATHER_ERROR_INVALID;
    }
    if (!client_connection_is_open(&client->connection)) {
        return GATHER_ERROR_NOT_JOINED;
    }
    ClientObject *object = table_find(&client->objects, object_id);
    if (!object || object->shown.owner_id != client->connection.session.player_id) {
        return GATHER_SKIPPED;
    }
    object->move = transform;
    object->has_move = true;
    RateLimit limit = {OBJECT_SEND_INTERVAL_MS * US_PER_MS, 2};
    return rate_allow(&object->moves, limit, gather_now_us(client))
               ? send_move(client, object, false)
               : GATHER_SKIPPED;
}

// The last move may have been skipped or lost, so it goes again, ahead of the request.
static GatherResult ask_after_move(GatherClient *client, const Message *request) {
    const ClientObject *object = table_find(&client->objects, request->object.object_id);
    if (object && object->has_move) {
        send_move(client, object, true);
    }
    return client_send_message(client, request);
}

GatherResult gather_throw_object(GatherClient *client, uint32_t object_id) {
    return ask_after_move(client, &(Message){MESSAGE_THROW_OBJECT, .object = {object_id}});
}

GatherResult gather_release_object(GatherClient *client, uint32_t object_id) {
    return ask_after_move(client, &(Message){MESSAGE_RELEASE_OBJECT, .object = {object_id}});
}

GatherResult gather_offer_object(GatherClient *client, uint32_t object_id, uint32_t player_id) {
    return ask_after_move(client,
                          &(Message){MESSAGE_OFFER_OBJECT, .object = {object_id, player_id}});
}
