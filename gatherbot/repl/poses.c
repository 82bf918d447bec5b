#include "gatherbot/repl/poses.h"

#include "base/humanoid.h"
#include "gatherbot/repl/values.h"
#include "libgather/core/pose_maths.h"
#include "libgather/unstable.h"
#include "protocol/pose/request.h"

#include <string.h>

#define REST_EYE_HEIGHT_M 1.49f

enum {
    UNKNOWN_BONE = UINT8_MAX
};

static const char *const HAND_NAMES[GATHER_HAND_COUNT] = {"left", "right"};

// --- Sending. ---

static PoseHeader read_header(const GatherClient *client, SentSequence *sequence,
                              const cJSON *request) {
    PoseHeader header = {
        values_count(values_member(request, "playerId"), gather_session(client)->player_id),
        values_wrapping(values_member(request, "sequence"), sequence->highest + 1),
        values_wrapping(values_member(request, "timeMs"), gather_server_time_ms(client))};
    if (!sequence->any || pose_sequence_rises(sequence->highest, header.sequence)) {
        *sequence = (SentSequence){true, header.sequence};
    }
    return header;
}

static void read_transform(const cJSON *value, GatherTransform *transform) {
    values_floats(values_member(value, "position"), transform->position, 3);
    values_floats(values_member(value, "rotation"), transform->rotation, 4);
}

static void read_grips(const GatherClient *client, const cJSON *request,
                       GatherGrip grips[GATHER_HAND_COUNT]) {
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        const cJSON *grip = values_member(values_member(request, "grips"), HAND_NAMES[hand]);
        const cJSON *holds = values_member(grip, "holds");
        grips[hand] =
            (GatherGrip){.holds = strcmp(values_text(holds), "tool") == 0
                                      ? GATHER_GRIP_TOOL
                                      : values_catalog_number(client, GATHER_TABLE_SLOTS, holds),
                         .offset.rotation = {0, 0, 0, 1}};
        read_transform(grip, &grips[hand].offset);
    }
}

// Lists the bones, and turns those of `body` with them.
static void read_bones(const cJSON *bones, PlainBody *plain, GatherBodyPose *body) {
    if (bones && (!cJSON_IsObject(bones) || cJSON_GetArraySize(bones) > GATHER_BONE_COUNT)) {
        plain->bones[plain->bone_count++].bone = UNKNOWN_BONE;
        return;
    }
    const cJSON *rotation;
    cJSON_ArrayForEach(rotation, bones) {
        GatherBone bone = humanoid_find(rotation->string);
        PlainBone *listed = &plain->bones[plain->bone_count++];
        listed->bone = bone == GATHER_BONE_NONE ? UNKNOWN_BONE : (uint8_t)bone;
        values_floats(rotation, listed->rotation, 4);
        if (bone != GATHER_BONE_NONE) {
            memcpy(body->rotations[bone], listed->rotation, sizeof listed->rotation);
        }
    }
}

// The head and hands lie where the bones put them on the reference skeleton, unless they are given.
static void read_body(const GatherClient *client, const cJSON *request, PlainBody *plain) {
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    read_bones(values_member(request, "bones"), plain, &body);
    values_floats(values_member(request, "hips"), body.hips, 3);
    pose_maths_place_joints(&body);
    values_floats(values_member(request, "head"), body.head, 3);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        const cJSON *place = values_member(values_member(request, "hands"), HAND_NAMES[hand]);
        values_floats(place, body.hands[hand], 3);
    }
    memcpy(plain->hips, body.hips, sizeof plain->hips);
    memcpy(plain->head, body.head, sizeof plain->head);
    memcpy(plain->hands, body.hands, sizeof plain->hands);
    read_grips(client, request, plain->grips);
}

static void send(GatherClient *client, const PoseRequest *pose) {
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream packet = stream_writer(bytes, sizeof bytes);
    pose_request_write(&packet, pose);
    client_send_records(client, true, bytes, packet.at);
}

void poses_send_body(GatherClient *client, SentSequence *sequence, const cJSON *request) {
    bool lost = values_bool(values_member(request, "lost"), false);
    PoseRequest pose = {lost ? POSE_RECORD_LOSS : POSE_RECORD_PLAIN_BODY,
                        read_header(client, sequence, request), .plain = {.bone_count = 0}};
    read_body(client, request, &pose.plain);
    send(client, &pose);
}

void poses_send_hands(GatherClient *client, SentSequence *sequence, const cJSON *request) {
    GatherBodyPose rest;
    humanoid_rest_pose(&rest);
    bool active = values_bool(values_member(request, "handsActive"), true);
    GatherHandPose hands = {.size = sizeof hands,
                            .head_active =
                                values_bool(values_member(request, "headActive"), active),
                            .hands_active = active,
                            .drawn = values_bool(values_member(request, "drawn"), false),
                            .eye_height = REST_EYE_HEIGHT_M,
                            .head.rotation = {0, 0, 0, 1}};
    memcpy(hands.head.position, rest.head, sizeof rest.head);
    read_transform(values_member(request, "head"), &hands.head);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        hands.palms[hand] = (GatherTransform){.rotation = {0, 0, 0, 1}};
        memcpy(hands.palms[hand].position, rest.hands[hand], sizeof rest.hands[hand]);
        read_transform(values_member(values_member(request, "palms"), HAND_NAMES[hand]),
                       &hands.palms[hand]);
    }
    read_grips(client, request, hands.grips);
    send(client,
         &(PoseRequest){POSE_RECORD_HANDS, read_header(client, sequence, request), .hands = hands});
}

// --- Printing. ---

static void add_floats(cJSON *json, const char *name, const float *values, int count) {
    cJSON *array = cJSON_AddArrayToObject(json, name);
    for (int i = 0; i < count; i++) {
        cJSON_AddItemToArray(array, values_of_float(values[i]));
    }
}

static void add_transform(cJSON *json, const GatherTransform *transform) {
    add_floats(json, "position", transform->position, 3);
    add_floats(json, "rotation", transform->rotation, 4);
}

static void add_grips(cJSON *json, const GatherClient *client,
                      const GatherGrip grips[GATHER_HAND_COUNT]) {
    cJSON *both = cJSON_AddObjectToObject(json, "grips");
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        uint32_t holds = grips[hand].holds;
        if (holds != GATHER_GRIP_NONE) {
            cJSON *grip = cJSON_AddObjectToObject(both, HAND_NAMES[hand]);
            const char *slot = gather_catalog_id(client, GATHER_TABLE_SLOTS, holds);
            cJSON_AddStringToObject(grip, "holds", holds == GATHER_GRIP_TOOL ? "tool" : slot);
            add_transform(grip, &grips[hand].offset);
        }
    }
}

static bool has_bone(const GatherBodyPose *body, GatherBone bone) {
    if (bone >= GATHER_BONE_LEFT_EYE) {
        return body->parts & GATHER_POSE_FACE;
    }
    if (bone > GATHER_BONE_RIGHT_TOES) {
        return body->parts & GATHER_POSE_FINGERS;
    }
    return bone < GATHER_BONE_LEFT_TOES || body->parts & GATHER_POSE_TOES;
}

void poses_add_body(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    const GatherBodyPose *body = event->body;
    cJSON_AddNumberToObject(json, "sequence", event->sequence);
    cJSON_AddBoolToObject(json, "lost", !body);
    cJSON *bones = cJSON_AddObjectToObject(json, "bones");
    if (!body) {
        return;
    }
    for (GatherBone bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        if (has_bone(body, bone)) {
            add_floats(bones, humanoid_bone(bone)->name, body->rotations[bone], 4);
        }
    }
    cJSON_AddNumberToObject(json, "timeMs", event->time_ms);
    add_floats(json, "hips", body->hips, 3);
    add_floats(json, "head", body->head, 3);
    cJSON *hands = cJSON_AddObjectToObject(json, "hands");
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        add_floats(hands, HAND_NAMES[hand], body->hands[hand], 3);
    }
    add_grips(json, client, body->grips);
}

void poses_add_hands(cJSON *json, const GatherClient *client, const GatherEvent *event) {
    const GatherHandPose *hands = event->hands;
    cJSON_AddBoolToObject(json, "drawn", hands->drawn);
    cJSON_AddBoolToObject(json, "handsActive", hands->hands_active);
    // Word of a change of state has no head, and no places for its hands.
    if (!hands->head_active) {
        return;
    }
    add_transform(cJSON_AddObjectToObject(json, "head"), &hands->head);
    cJSON *palms = cJSON_AddObjectToObject(json, "palms");
    for (int hand = 0; hands->hands_active && hand < GATHER_HAND_COUNT; hand++) {
        add_transform(cJSON_AddObjectToObject(palms, HAND_NAMES[hand]), &hands->palms[hand]);
    }
    add_grips(json, client, hands->grips);
}
