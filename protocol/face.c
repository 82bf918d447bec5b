#include "protocol/face.h"

#include <assert.h>
#include <math.h>

#define GAZE_STEP_RADIANS (1.5707963f / INT8_MAX)

static size_t weight_count(uint32_t kind) {
    return kind == GATHER_FACE_ARKIT ? GATHER_ARKIT_COUNT : GATHER_EXPRESSION_COUNT;
}

static long quantize(float steps, float min, float max) {
    return lroundf(fminf(fmaxf(steps, min), max));
}

bool face_pack(const GatherFace *face, PackedFace *packed) {
    *packed = (PackedFace){
        (uint8_t)face->kind,
        .gaze = {(int8_t)quantize(face->gaze_yaw / GAZE_STEP_RADIANS, -INT8_MAX, INT8_MAX),
                 (int8_t)quantize(face->gaze_pitch / GAZE_STEP_RADIANS, -INT8_MAX, INT8_MAX)}};
    const float *weights = face->kind == GATHER_FACE_ARKIT ? face->arkit : face->expressions;
    bool has_nan = isnan(face->gaze_yaw) || isnan(face->gaze_pitch);
    for (size_t i = 0; i < weight_count(face->kind); i++) {
        has_nan |= isnan(weights[i]);
        packed->weights[i] = (uint8_t)quantize(weights[i] * UINT8_MAX, 0, UINT8_MAX);
    }
    return !has_nan && (unsigned)face->kind <= GATHER_FACE_ARKIT;
}

static float between(float from, float to, float fraction) {
    return from + (to - from) * fraction;
}

GatherFace face_blend(const PackedFace *from, const PackedFace *to, float fraction) {
    from = from->kind == to->kind ? from : to;
    GatherFace face = {
        .size = sizeof face,
        .kind = to->kind,
        .gaze_yaw = between(from->gaze[0], to->gaze[0], fraction) * GAZE_STEP_RADIANS,
        .gaze_pitch = between(from->gaze[1], to->gaze[1], fraction) * GAZE_STEP_RADIANS};
    float *weights = face.kind == GATHER_FACE_ARKIT ? face.arkit : face.expressions;
    for (size_t i = 0; i < weight_count(face.kind); i++) {
        weights[i] = between(from->weights[i], to->weights[i], fraction) / UINT8_MAX;
    }
    return face;
}

// Most weights are 0 most of the time. Each eight have a byte that says which of them follow.
static void serialize_weights(Stream *stream, uint8_t *weights, size_t count) {
    for (size_t first = 0; first < count; first += 8) {
        size_t group = MIN_OF(count - first, 8);
        uint8_t present = 0;
        for (size_t i = 0; i < group; i++) {
            present |= (uint8_t)((weights[first + i] != 0) << i);
        }
        stream_u8(stream, &present);
        for (size_t i = 0; i < group; i++) {
            if (present >> i & 1) {
                stream_u8(stream, &weights[first + i]);
            }
        }
    }
}

static void serialize(Stream *stream, uint32_t type, FaceFrame *frame) {
    PackedFace *face = &frame->face;
    if (type == FACE_RECORD_SEEN) {
        stream_varint(stream, &frame->player_id);
    }
    stream_u16(stream, &frame->time_ms);
    stream_u8(stream, &face->kind);
    stream_bytes(stream, face->gaze, sizeof face->gaze);
    stream_require(stream, face->kind <= GATHER_FACE_ARKIT && face->gaze[0] != INT8_MIN &&
                               face->gaze[1] != INT8_MIN);
    serialize_weights(stream, face->weights, weight_count(face->kind));
}

bool face_frame_read(const Record *record, FaceFrame *frame) {
    *frame = (FaceFrame){0};
    Stream body = stream_reader(record->body, record->size, NULL, 0);
    serialize(&body, record->type, frame);
    return !body.failed;
}

size_t face_frame_write(uint32_t type, FaceFrame frame, uint8_t record[FACE_RECORD_SIZE_MAX]) {
    uint8_t bytes[FACE_RECORD_SIZE_MAX];
    Stream body = stream_writer(bytes, sizeof bytes);
    serialize(&body, type, &frame);
    Stream packet = stream_writer(record, FACE_RECORD_SIZE_MAX);
    record_write(&packet, &(Record){type, bytes, body.at});
    assert(!body.failed && !packet.failed);
    return packet.at;
}
