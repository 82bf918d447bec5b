#include "protocol/pose/transform.h"

#include "protocol/pose/types.h"

#define ROTATION_STEPS 2048.0f
#define HOLDS_BITS 8

// Each comparison is written so that it fails for NaN.
bool transform_place_is_valid(const float position[3], float slack_m) {
    float sideways_m = POSE_REACH_SIDEWAYS_M + slack_m;
    return position[0] * position[0] + position[2] * position[2] <= sideways_m * sideways_m &&
           position[1] >= -POSE_REACH_BELOW_M - slack_m &&
           position[1] <= POSE_REACH_ABOVE_M + slack_m;
}

bool transform_rotation_is_valid(const float rotation[4]) {
    const float *q = rotation;
    float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    return fabsf(length - 1.0f) <= POSE_ROTATION_LENGTH_ERROR_MAX;
}

static bool grip_is_valid(const GatherGrip *grip) {
    const float *position = grip->offset.position;
    return grip->holds <= GATHER_GRIP_TOOL && fabsf(position[0]) <= POSE_GRIP_REACH_M &&
           fabsf(position[1]) <= POSE_GRIP_REACH_M && fabsf(position[2]) <= POSE_GRIP_REACH_M &&
           transform_rotation_is_valid(grip->offset.rotation);
}

bool transform_grips_are_valid(const GatherGrip grips[GATHER_HAND_COUNT]) {
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        if (grips[hand].holds != GATHER_GRIP_NONE && !grip_is_valid(&grips[hand])) {
            return false;
        }
    }
    return true;
}

void transform_write(BitWriter *writer, const GatherTransform *transform) {
    triple_write(writer, triple_from_vector(transform->position, TRANSFORM_STEPS_PER_M),
                 TRIPLE_WIDTH_BITS);
    triple_write(writer, triple_from_rotation(transform->rotation, ROTATION_STEPS),
                 TRIPLE_WIDTH_BITS);
}

void transform_read(BitReader *reader, GatherTransform *transform) {
    triple_to_vector(triple_read(reader, TRIPLE_WIDTH_BITS), 1.0f / TRANSFORM_STEPS_PER_M,
                     transform->position);
    triple_to_rotation(triple_read(reader, TRIPLE_WIDTH_BITS), 1.0f / ROTATION_STEPS,
                       transform->rotation);
}

bool transform_has_grips(const GatherGrip grips[GATHER_HAND_COUNT]) {
    return grips[GATHER_HAND_LEFT].holds != GATHER_GRIP_NONE ||
           grips[GATHER_HAND_RIGHT].holds != GATHER_GRIP_NONE;
}

void transform_write_grips(BitWriter *writer, const GatherGrip grips[GATHER_HAND_COUNT]) {
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        bits_write(writer, grips[hand].holds, HOLDS_BITS);
        if (grips[hand].holds != GATHER_GRIP_NONE) {
            transform_write(writer, &grips[hand].offset);
        }
    }
}

void transform_read_grips(BitReader *reader, GatherGrip grips[GATHER_HAND_COUNT]) {
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        grips[hand] = (GatherGrip){.holds = bits_read(reader, HOLDS_BITS), .offset.rotation[3] = 1};
        if (grips[hand].holds != GATHER_GRIP_NONE) {
            transform_read(reader, &grips[hand].offset);
        }
    }
}
