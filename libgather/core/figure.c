#include "libgather/core/figure.h"

#include "base/humanoid.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/quat.h>
#include <cglm/vec3.h>

#define EYE_HEIGHT_SHARE 0.93f
#define WRIST_TO_PALM_M 0.06f

void figure_joint(const GatherBodyPose *body, GatherBone bone, float position[3]) {
    vec3 from_parent = GLM_VEC3_ZERO_INIT;
    for (; bone != GATHER_BONE_HIPS; bone = humanoid_bone(bone)->parent) {
        const HumanoidBone *link = humanoid_bone(bone);
        glm_vec3_add((float *)link->offset_m, from_parent, from_parent);
        glm_quat_rotatev((float *)body->rotations[link->parent], from_parent, from_parent);
    }
    glm_vec3_add((float *)body->hips, from_parent, position);
}

void figure_place_joints(GatherBodyPose *body) {
    figure_joint(body, GATHER_BONE_HEAD, body->head);
    figure_joint(body, GATHER_BONE_LEFT_HAND, body->hands[GATHER_HAND_LEFT]);
    figure_joint(body, GATHER_BONE_RIGHT_HAND, body->hands[GATHER_HAND_RIGHT]);
}

void figure_hand_pose(const GatherBodyPose *body, float height_m, GatherHandPose *hands) {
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
