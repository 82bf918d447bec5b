#include "libgather/core/blend.h"

#include "base/common.h"

// The public structs promise no alignment.
#define CGLM_ALL_UNALIGNED
#include <cglm/quat.h>
#include <cglm/vec3.h>

// cglm takes nothing as const, and changes only its last argument.
static void blend_position(const float from[3], float to[3], float fraction) {
    glm_vec3_lerp((float *)from, to, fraction, to);
}

static void blend_rotation(const float from[4], float to[4], float fraction) {
    glm_quat_nlerp((float *)from, to, fraction, to);
}

static void blend_transform(const GatherTransform *from, GatherTransform *to, float fraction) {
    blend_position(from->position, to->position, fraction);
    blend_rotation(from->rotation, to->rotation, fraction);
}

static void blend_grip(const GatherGrip *from, GatherGrip *to, float fraction) {
    if (to->holds != GATHER_GRIP_NONE && to->holds == from->holds) {
        blend_transform(&from->offset, &to->offset, fraction);
    }
}

void blend_bodies(const GatherBodyPose *from, GatherBodyPose *to, float fraction) {
    to->parts |= from->parts;
    bool has_small_bones = to->parts & (GATHER_POSE_FINGERS | GATHER_POSE_FACE);
    int bone_count = has_small_bones ? GATHER_BONE_COUNT : GATHER_BONE_RIGHT_TOES + 1;
    for (int bone = 0; bone < bone_count; bone++) {
        blend_rotation(from->rotations[bone], to->rotations[bone], fraction);
    }
    blend_position(from->hips, to->hips, fraction);
    blend_position(from->head, to->head, fraction);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        blend_position(from->hands[hand], to->hands[hand], fraction);
        blend_grip(&from->grips[hand], &to->grips[hand], fraction);
    }
}

void blend_hands(const GatherHandPose *from, GatherHandPose *to, float fraction) {
    if (from->head_active && to->head_active) {
        blend_transform(&from->head, &to->head, fraction);
    }
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        blend_transform(&from->palms[hand], &to->palms[hand], fraction);
        blend_grip(&from->grips[hand], &to->grips[hand], fraction);
    }
}
