#include "protocol/pose/body.h"

#include <math.h>

uint32_t pose_part_of(int bone) {
    if (bone < GATHER_BONE_LEFT_TOES) {
        return 0;
    }
    if (bone <= GATHER_BONE_RIGHT_TOES) {
        return GATHER_POSE_TOES;
    }
    return bone < GATHER_BONE_LEFT_EYE ? GATHER_POSE_FINGERS : GATHER_POSE_FACE;
}

// Each comparison is written so that it fails for NaN.
bool pose_place_is_valid(const float position[3], float slack_m) {
    float sideways_m = POSE_REACH_SIDEWAYS_M + slack_m;
    return position[0] * position[0] + position[2] * position[2] <= sideways_m * sideways_m &&
           position[1] >= -POSE_REACH_BELOW_M - slack_m &&
           position[1] <= POSE_REACH_ABOVE_M + slack_m;
}

static bool rotation_is_valid(const float rotation[4]) {
    const float *q = rotation;
    float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    return fabsf(length - 1.0f) <= POSE_ROTATION_LENGTH_ERROR_MAX;
}

static bool grip_is_valid(const GatherGrip *grip) {
    const float *position = grip->offset.position;
    return grip->holds <= GATHER_GRIP_TOOL && fabsf(position[0]) <= POSE_GRIP_REACH_M &&
           fabsf(position[1]) <= POSE_GRIP_REACH_M && fabsf(position[2]) <= POSE_GRIP_REACH_M &&
           rotation_is_valid(grip->offset.rotation);
}

static bool grips_are_valid(const GatherGrip grips[GATHER_HAND_COUNT]) {
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        if (grips[hand].holds != GATHER_GRIP_NONE && !grip_is_valid(&grips[hand])) {
            return false;
        }
    }
    return true;
}

bool pose_body_is_valid(const GatherBodyPose *body) {
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        bool travels = (pose_part_of(bone) & ~body->parts) == 0;
        if (travels && !rotation_is_valid(body->rotations[bone])) {
            return false;
        }
    }
    return pose_place_is_valid(body->hips, 0) && pose_place_is_valid(body->head, 0) &&
           pose_place_is_valid(body->hands[GATHER_HAND_LEFT], 0) &&
           pose_place_is_valid(body->hands[GATHER_HAND_RIGHT], 0) && grips_are_valid(body->grips);
}

uint8_t pose_hands_flags(const GatherHandPose *hands) {
    return (hands->head_active ? POSE_HANDS_HEAD_ACTIVE : 0) |
           (hands->hands_active ? POSE_HANDS_ACTIVE : 0) | (hands->drawn ? POSE_HANDS_DRAWN : 0);
}

void pose_hands_set_flags(GatherHandPose *hands, uint32_t flags) {
    hands->head_active = flags & POSE_HANDS_HEAD_ACTIVE;
    hands->hands_active = flags & POSE_HANDS_ACTIVE;
    hands->drawn = flags & POSE_HANDS_DRAWN;
}

static bool transform_is_valid(const GatherTransform *transform) {
    return pose_place_is_valid(transform->position, 0) && rotation_is_valid(transform->rotation);
}

bool pose_hands_are_valid(const GatherHandPose *hands) {
    return hands->eye_height >= 0 && hands->eye_height <= POSE_REACH_ABOVE_M &&
           (!hands->head_active || transform_is_valid(&hands->head)) &&
           (!hands->hands_active || (transform_is_valid(&hands->palms[GATHER_HAND_LEFT]) &&
                                     transform_is_valid(&hands->palms[GATHER_HAND_RIGHT]))) &&
           grips_are_valid(hands->grips);
}
