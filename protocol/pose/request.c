#include "protocol/pose/request.h"

#include "base/humanoid.h"
#include "protocol/limits.h"
#include "protocol/pose/body.h"

#include <string.h>

static void serialize_floats(Stream *stream, float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        stream_f32(stream, &values[i]);
    }
}

static void serialize_transform(Stream *stream, GatherTransform *transform) {
    serialize_floats(stream, transform->position, 3);
    serialize_floats(stream, transform->rotation, 4);
}

static void serialize_grips(Stream *stream, GatherGrip grips[GATHER_HAND_COUNT]) {
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        stream_varint(stream, &grips[hand].holds);
        if (grips[hand].holds != GATHER_GRIP_NONE) {
            serialize_transform(stream, &grips[hand].offset);
        }
    }
}

static void serialize_plain(Stream *stream, PlainBody *plain) {
    serialize_floats(stream, plain->hips, 3);
    serialize_floats(stream, plain->head, 3);
    serialize_floats(stream, plain->hands[GATHER_HAND_LEFT], 3);
    serialize_floats(stream, plain->hands[GATHER_HAND_RIGHT], 3);
    serialize_grips(stream, plain->grips);
    stream_count(stream, &plain->bone_count, GATHER_BONE_COUNT);
    for (uint32_t i = 0; i < plain->bone_count; i++) {
        stream_u8(stream, &plain->bones[i].bone);
        serialize_floats(stream, plain->bones[i].rotation, 4);
    }
}

static void serialize_hands(Stream *stream, GatherHandPose *hands) {
    uint8_t flags = pose_hands_flags(hands);
    stream_u8(stream, &flags);
    pose_hands_set_flags(hands, flags);
    hands->size = sizeof *hands;
    stream_f32(stream, &hands->eye_height);
    if (hands->head_active) {
        serialize_transform(stream, &hands->head);
    }
    for (int hand = 0; hands->hands_active && hand < GATHER_HAND_COUNT; hand++) {
        serialize_transform(stream, &hands->palms[hand]);
    }
    serialize_grips(stream, hands->grips);
}

static void serialize_follow(Stream *stream, PoseFollow *follow) {
    stream_count(stream, &follow->count, POSE_FOLLOWS_MAX);
    for (uint32_t i = 0; i < follow->count; i++) {
        stream_u32(stream, &follow->player_ids[i]);
    }
}

// It takes the rest of the record.
static void serialize_coded(Stream *stream, CodedPose *coded) {
    stream_u16(stream, &coded->baseline_tag);
    if (stream_is_reading(stream)) {
        coded->bytes = stream->input + stream->at;
        coded->size = stream->size - stream->at;
    } else {
        stream_bytes(stream, (void *)coded->bytes, coded->size);
    }
}

static void serialize_header(Stream *stream, PoseHeader *header) {
    stream_u32(stream, &header->player_id);
    stream_u32(stream, &header->sequence);
    stream_u32(stream, &header->time_ms);
}

static void serialize(Stream *stream, PoseRequest *request) {
    switch (request->type) {
    case POSE_RECORD_PLAIN_BODY:
        serialize_header(stream, &request->header);
        serialize_plain(stream, &request->plain);
        break;
    case POSE_RECORD_CODED:
        serialize_coded(stream, &request->coded);
        break;
    case POSE_RECORD_LOSS:
        serialize_header(stream, &request->header);
        break;
    case POSE_RECORD_HANDS:
        serialize_header(stream, &request->header);
        serialize_hands(stream, &request->hands);
        break;
    case POSE_RECORD_REPORT:
        stream_u32(stream, &request->report.expected);
        stream_u32(stream, &request->report.opened);
        break;
    case POSE_RECORD_BUDGET:
        stream_u32(stream, &request->budget_kbit_per_s);
        break;
    case POSE_RECORD_FOLLOW:
        serialize_follow(stream, &request->follow);
        break;
    case POSE_RECORD_ACK:
        stream_u16(stream, &request->ack.newest);
        stream_u32(stream, &request->ack.earlier);
        stream_u8(stream, &request->ack.held_ms);
        break;
    default:
        stream->failed = true;
    }
}

void pose_request_write(Stream *packet, const PoseRequest *request) {
    uint8_t body[UNRELIABLE_SIZE_MAX];
    Stream stream = stream_writer(body, sizeof body);
    PoseRequest copy = *request;
    serialize(&stream, &copy);
    stream_require(packet, !stream.failed);
    record_write(packet, &(Record){request->type, body, stream.at});
}

bool pose_request_read(const Record *record, PoseRequest *request) {
    // Only the rare plain body is worth clearing a kilobyte for.
    bool is_plain = record->type == POSE_RECORD_PLAIN_BODY;
    memset(request, 0,
           is_plain ? sizeof *request : offsetof(PoseRequest, hands) + sizeof(GatherHandPose));
    request->type = (PoseRecordType)record->type;
    Stream stream = stream_reader(record->body, record->size, NULL, 0);
    serialize(&stream, request);
    return !stream.failed;
}

bool pose_plain_to_body(const PlainBody *plain, GatherBodyPose *body) {
    humanoid_rest_pose(body);
    memcpy(body->hips, plain->hips, sizeof body->hips);
    memcpy(body->head, plain->head, sizeof body->head);
    memcpy(body->hands, plain->hands, sizeof body->hands);
    memcpy(body->grips, plain->grips, sizeof body->grips);
    for (uint32_t i = 0; i < plain->bone_count; i++) {
        const PlainBone *listed = &plain->bones[i];
        if (listed->bone >= GATHER_BONE_COUNT) {
            return false;
        }
        body->parts |= pose_part_of(listed->bone);
        memcpy(body->rotations[listed->bone], listed->rotation, sizeof listed->rotation);
    }
    return pose_body_is_valid(body);
}
