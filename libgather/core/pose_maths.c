#include "libgather/core/pose_maths.h"

#include "base/humanoid.h"

// The public structs promise no alignment.
#define CGLM_ALL_UNALIGNED
#include <cglm/quat.h>
#include <cglm/vec3.h>

#define EYE_HEIGHT_SHARE 0.93f
#define WRIST_TO_PALM_M 0.06f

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

void pose_maths_blend_bodies(const GatherBodyPose *from, GatherBodyPose *to, float fraction) {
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

void pose_maths_blend_hands(const GatherHandPose *from, GatherHandPose *to, float fraction) {
    if (from->head_active && to->head_active) {
        blend_transform(&from->head, &to->head, fraction);
    }
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        blend_transform(&from->palms[hand], &to->palms[hand], fraction);
        blend_grip(&from->grips[hand], &to->grips[hand], fraction);
    }
}

void pose_maths_joint(const GatherBodyPose *body, GatherBone bone, float position[3]) {
    vec3 from_parent = GLM_VEC3_ZERO_INIT;
    for (; bone != GATHER_BONE_HIPS; bone = humanoid_bone(bone)->parent) {
        const HumanoidBone *link = humanoid_bone(bone);
        glm_vec3_add((float *)link->offset_m, from_parent, from_parent);
        glm_quat_rotatev((float *)body->rotations[link->parent], from_parent, from_parent);
    }
    glm_vec3_add((float *)body->hips, from_parent, position);
}

void pose_maths_place_joints(GatherBodyPose *body) {
    pose_maths_joint(body, GATHER_BONE_HEAD, body->head);
    pose_maths_joint(body, GATHER_BONE_LEFT_HAND, body->hands[GATHER_HAND_LEFT]);
    pose_maths_joint(body, GATHER_BONE_RIGHT_HAND, body->hands[GATHER_HAND_RIGHT]);
}

void pose_maths_hands_of_body(const GatherBodyPose *body, float height_m, GatherHandPose *hands) {
    *hands = (GatherHandPose){.size = sizeof *hands,
                              .head_active = true,
                              .hands_active = true,
                              .eye_height = height_m * EYE_HEIGHT_SHARE};
    glm_vec3_copy((float *)body->head, hands->head.position);
    humanoid_rotation_in_root_space(body, GATHER_BONE_HEAD, hands->head.rotation);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        bool left = hand == GATHER_HAND_LEFT;
        GatherTransform *palm = &hands->palms[hand];
        humanoid_rotation_in_root_space(body, left ? GATHER_BONE_LEFT_HAND : GATHER_BONE_RIGHT_HAND,
                                        palm->rotation);
        vec3 outwards = {left ? WRIST_TO_PALM_M : -WRIST_TO_PALM_M, 0, 0};
        glm_quat_rotatev(palm->rotation, outwards, outwards);
        glm_vec3_add((float *)body->hands[hand], outwards, palm->position);
        hands->grips[hand] = body->grips[hand];
    }
}
