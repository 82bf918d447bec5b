#include "gatherbot/repl/poses.h"

#include "base/humanoid.h"
#include "gatherbot/repl/fields.h"
#include "libgather/core/figure.h"
#include "protocol/pose/request.h"

#include <string.h>

#define REST_EYE_HEIGHT_M 1.49f

enum {
    UNKNOWN_BONE = UINT8_MAX
};

static const char *const HAND_NAMES[GATHER_HAND_COUNT] = {"left", "right"};

static PoseHeader read_header(const Script *script, ScriptSequence *sequence,
                              const cJSON *request) {
    PoseHeader header = {
        fields_count(fields_get(request, "playerId"), gather_session(script->client)->player_id),
        fields_wrapping(fields_get(request, "sequence"), sequence->highest + 1),
        fields_wrapping(fields_get(request, "timeMs"), gather_server_time_ms(script->client))};
    if (!sequence->any || pose_sequence_rises(sequence->highest, header.sequence)) {
        *sequence = (ScriptSequence){true, header.sequence};
    }
    return header;
}

static void read_transform(const cJSON *value, GatherTransform *transform) {
    fields_floats(fields_get(value, "position"), transform->position, 3);
    fields_floats(fields_get(value, "rotation"), transform->rotation, 4);
}

static void read_grips(const Script *script, const cJSON *request,
                       GatherGrip grips[GATHER_HAND_COUNT]) {
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        const cJSON *grip = fields_get(fields_get(request, "grips"), HAND_NAMES[hand]);
        const cJSON *holds = fields_get(grip, "holds");
        grips[hand] =
            (GatherGrip){.holds = strcmp(fields_text(holds), "tool") == 0
                                      ? GATHER_GRIP_TOOL
                                      : fields_entry(script->client, GATHER_TABLE_SLOTS, holds),
                         .offset.rotation = {0, 0, 0, 1}};
        read_transform(grip, &grips[hand].offset);
    }
}

// Lists the bones, and turns those of `figure` with them.
static void read_bones(const cJSON *bones, PlainBody *plain, GatherBodyPose *figure) {
    if (bones && (!cJSON_IsObject(bones) || cJSON_GetArraySize(bones) > GATHER_BONE_COUNT)) {
        plain->bones[plain->bone_count++].bone = UNKNOWN_BONE;
        return;
    }
    const cJSON *rotation;
    cJSON_ArrayForEach(rotation, bones) {
        GatherBone bone = humanoid_find(rotation->string);
        PlainBone *listed = &plain->bones[plain->bone_count++];
        listed->bone = bone == GATHER_BONE_NONE ? UNKNOWN_BONE : (uint8_t)bone;
        fields_floats(rotation, listed->rotation, 4);
        if (bone != GATHER_BONE_NONE) {
            memcpy(figure->rotations[bone], listed->rotation, sizeof listed->rotation);
        }
    }
}

// The head and hands lie where the bones put them on the standard figure, unless they are given.
static void read_body(const Script *script, const cJSON *request, PlainBody *plain) {
    GatherBodyPose figure;
    humanoid_rest_pose(&figure);
    read_bones(fields_get(request, "bones"), plain, &figure);
    fields_floats(fields_get(request, "hips"), figure.hips, 3);
    figure_place_joints(&figure);
    fields_floats(fields_get(request, "head"), figure.head, 3);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        const cJSON *place = fields_get(fields_get(request, "hands"), HAND_NAMES[hand]);
        fields_floats(place, figure.hands[hand], 3);
    }
    memcpy(plain->hips, figure.hips, sizeof plain->hips);
    memcpy(plain->head, figure.head, sizeof plain->head);
    memcpy(plain->hands, figure.hands, sizeof plain->hands);
    read_grips(script, request, plain->grips);
}

static void send(Script *script, const PoseRequest *pose) {
    uint8_t bytes[RECORD_SIZE_MAX];
    Stream packet = stream_writer(bytes, sizeof bytes);
    pose_request_write(&packet, pose);
    client_send_records(script->client, true, bytes, packet.at);
}

void poses_send_body(Script *script, const cJSON *request) {
    bool lost = fields_bool(fields_get(request, "lost"), false);
    PoseRequest pose = {lost ? POSE_RECORD_LOSS : POSE_RECORD_PLAIN_BODY,
                        read_header(script, &script->bodies, request), .plain = {.bone_count = 0}};
    read_body(script, request, &pose.plain);
    send(script, &pose);
}

void poses_send_hands(Script *script, const cJSON *request) {
    GatherBodyPose rest;
    humanoid_rest_pose(&rest);
    bool active = fields_bool(fields_get(request, "handsActive"), true);
    GatherHandPose hands = {.size = sizeof hands,
                            .head_active = fields_bool(fields_get(request, "headActive"), active),
                            .hands_active = active,
                            .drawn = fields_bool(fields_get(request, "drawn"), false),
                            .eye_height = REST_EYE_HEIGHT_M,
                            .head.rotation = {0, 0, 0, 1}};
    memcpy(hands.head.position, rest.head, sizeof rest.head);
    read_transform(fields_get(request, "head"), &hands.head);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        hands.palms[hand] = (GatherTransform){.rotation = {0, 0, 0, 1}};
        memcpy(hands.palms[hand].position, rest.hands[hand], sizeof rest.hands[hand]);
        read_transform(fields_get(fields_get(request, "palms"), HAND_NAMES[hand]),
                       &hands.palms[hand]);
    }
    read_grips(script, request, hands.grips);
    send(script, &(PoseRequest){POSE_RECORD_HANDS, read_header(script, &script->hands, request),
                                .hands = hands});
}
