#include "client/bot/figure.h"

#include "base/humanoid.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/quat.h>
#include <cglm/vec3.h>

static void place(GatherBodyPose *body, GatherBone bone, float scale, float position[3]) {
    vec3 from_parent = GLM_VEC3_ZERO_INIT;
    for (; bone != GATHER_BONE_HIPS; bone = humanoid_bone(bone)->parent) {
        const HumanoidBone *link = humanoid_bone(bone);
        glm_vec3_muladds((float *)link->offset_m, scale, from_parent);
        glm_quat_rotatev(body->rotations[link->parent], from_parent, from_parent);
    }
    glm_vec3_add(body->hips, from_parent, position);
}

void figure_place_joints(GatherBodyPose *body, float height_m) {
    float scale = height_m / HUMANOID_HEIGHT_M;
    place(body, GATHER_BONE_HEAD, scale, body->head);
    place(body, GATHER_BONE_LEFT_HAND, scale, body->hands[GATHER_HAND_LEFT]);
    place(body, GATHER_BONE_RIGHT_HAND, scale, body->hands[GATHER_HAND_RIGHT]);
}
