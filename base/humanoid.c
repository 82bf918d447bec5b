#include "base/humanoid.h"

#include "base/quaternion.h"

#include <assert.h>
#include <cglm/quat.h>
#include <string.h>

// In the order of GatherBone.
static const HumanoidBone BONES[GATHER_BONE_COUNT] = {
    {"hips", GATHER_BONE_NONE, true, {0, 0.88f, 0}},
    {"spine", GATHER_BONE_HIPS, true, {0, 0.09f, 0}},
    {"chest", GATHER_BONE_SPINE, false, {0, 0.11f, 0}},
    {"upperChest", GATHER_BONE_CHEST, false, {0, 0.11f, 0}},
    {"neck", GATHER_BONE_UPPER_CHEST, false, {0, 0.14f, 0}},
    {"head", GATHER_BONE_NECK, true, {0, 0.08f, 0}},
    {"leftShoulder", GATHER_BONE_UPPER_CHEST, false, {0.03f, 0.1f, 0}},
    {"leftUpperArm", GATHER_BONE_LEFT_SHOULDER, true, {0.13f, 0, 0}},
    {"leftLowerArm", GATHER_BONE_LEFT_UPPER_ARM, true, {0.26f, 0, 0}},
    {"leftHand", GATHER_BONE_LEFT_LOWER_ARM, true, {0.23f, 0, 0}},
    {"rightShoulder", GATHER_BONE_UPPER_CHEST, false, {-0.03f, 0.1f, 0}},
    {"rightUpperArm", GATHER_BONE_RIGHT_SHOULDER, true, {-0.13f, 0, 0}},
    {"rightLowerArm", GATHER_BONE_RIGHT_UPPER_ARM, true, {-0.26f, 0, 0}},
    {"rightHand", GATHER_BONE_RIGHT_LOWER_ARM, true, {-0.23f, 0, 0}},
    {"leftUpperLeg", GATHER_BONE_HIPS, true, {0.085f, -0.05f, 0}},
    {"leftLowerLeg", GATHER_BONE_LEFT_UPPER_LEG, true, {0, -0.38f, 0}},
    {"leftFoot", GATHER_BONE_LEFT_LOWER_LEG, true, {0, -0.38f, 0}},
    {"rightUpperLeg", GATHER_BONE_HIPS, true, {-0.085f, -0.05f, 0}},
    {"rightLowerLeg", GATHER_BONE_RIGHT_UPPER_LEG, true, {0, -0.38f, 0}},
    {"rightFoot", GATHER_BONE_RIGHT_LOWER_LEG, true, {0, -0.38f, 0}},
    {"leftToes", GATHER_BONE_LEFT_FOOT, false, {0, -0.05f, 0.12f}},
    {"rightToes", GATHER_BONE_RIGHT_FOOT, false, {0, -0.05f, 0.12f}},
    {"leftThumbMetacarpal", GATHER_BONE_LEFT_HAND, false, {0.02f, -0.01f, 0.02f}},
    {"leftThumbProximal", GATHER_BONE_LEFT_THUMB_METACARPAL, false, {0.028f, 0, 0.028f}},
    {"leftThumbDistal", GATHER_BONE_LEFT_THUMB_PROXIMAL, false, {0.021f, 0, 0.021f}},
    {"leftIndexProximal", GATHER_BONE_LEFT_HAND, false, {0.082f, 0, 0.025f}},
    {"leftIndexIntermediate", GATHER_BONE_LEFT_INDEX_PROXIMAL, false, {0.037f, 0, 0}},
    {"leftIndexDistal", GATHER_BONE_LEFT_INDEX_INTERMEDIATE, false, {0.022f, 0, 0}},
    {"leftMiddleProximal", GATHER_BONE_LEFT_HAND, false, {0.083f, 0, 0.005f}},
    {"leftMiddleIntermediate", GATHER_BONE_LEFT_MIDDLE_PROXIMAL, false, {0.041f, 0, 0}},
    {"leftMiddleDistal", GATHER_BONE_LEFT_MIDDLE_INTERMEDIATE, false, {0.025f, 0, 0}},
    {"leftRingProximal", GATHER_BONE_LEFT_HAND, false, {0.079f, 0, -0.013f}},
    {"leftRingIntermediate", GATHER_BONE_LEFT_RING_PROXIMAL, false, {0.038f, 0, 0}},
    {"leftRingDistal", GATHER_BONE_LEFT_RING_INTERMEDIATE, false, {0.024f, 0, 0}},
    {"leftLittleProximal", GATHER_BONE_LEFT_HAND, false, {0.073f, 0, -0.03f}},
    {"leftLittleIntermediate", GATHER_BONE_LEFT_LITTLE_PROXIMAL, false, {0.03f, 0, 0}},
    {"leftLittleDistal", GATHER_BONE_LEFT_LITTLE_INTERMEDIATE, false, {0.018f, 0, 0}},
    {"rightThumbMetacarpal", GATHER_BONE_RIGHT_HAND, false, {-0.02f, -0.01f, 0.02f}},
    {"rightThumbProximal", GATHER_BONE_RIGHT_THUMB_METACARPAL, false, {-0.028f, 0, 0.028f}},
    {"rightThumbDistal", GATHER_BONE_RIGHT_THUMB_PROXIMAL, false, {-0.021f, 0, 0.021f}},
    {"rightIndexProximal", GATHER_BONE_RIGHT_HAND, false, {-0.082f, 0, 0.025f}},
    {"rightIndexIntermediate", GATHER_BONE_RIGHT_INDEX_PROXIMAL, false, {-0.037f, 0, 0}},
    {"rightIndexDistal", GATHER_BONE_RIGHT_INDEX_INTERMEDIATE, false, {-0.022f, 0, 0}},
    {"rightMiddleProximal", GATHER_BONE_RIGHT_HAND, false, {-0.083f, 0, 0.005f}},
    {"rightMiddleIntermediate", GATHER_BONE_RIGHT_MIDDLE_PROXIMAL, false, {-0.041f, 0, 0}},
    {"rightMiddleDistal", GATHER_BONE_RIGHT_MIDDLE_INTERMEDIATE, false, {-0.025f, 0, 0}},
    {"rightRingProximal", GATHER_BONE_RIGHT_HAND, false, {-0.079f, 0, -0.013f}},
    {"rightRingIntermediate", GATHER_BONE_RIGHT_RING_PROXIMAL, false, {-0.038f, 0, 0}},
    {"rightRingDistal", GATHER_BONE_RIGHT_RING_INTERMEDIATE, false, {-0.024f, 0, 0}},
    {"rightLittleProximal", GATHER_BONE_RIGHT_HAND, false, {-0.073f, 0, -0.03f}},
    {"rightLittleIntermediate", GATHER_BONE_RIGHT_LITTLE_PROXIMAL, false, {-0.03f, 0, 0}},
    {"rightLittleDistal", GATHER_BONE_RIGHT_LITTLE_INTERMEDIATE, false, {-0.018f, 0, 0}},
    {"leftEye", GATHER_BONE_HEAD, false, {0.03f, 0.08f, 0.07f}},
    {"rightEye", GATHER_BONE_HEAD, false, {-0.03f, 0.08f, 0.07f}},
    {"jaw", GATHER_BONE_HEAD, false, {0, 0.01f, 0.02f}},
};

const HumanoidBone *humanoid_bone(GatherBone bone) {
    assert(bone >= 0 && bone < GATHER_BONE_COUNT);
    return &BONES[bone];
}

GatherBone humanoid_find(const char *name) {
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        if (strcmp(BONES[bone].name, name) == 0) {
            return (GatherBone)bone;
        }
    }
    return GATHER_BONE_NONE;
}

static void place_at_rest(GatherBone bone, float position[3]) {
    for (; bone != GATHER_BONE_NONE; bone = BONES[bone].parent) {
        for (int axis = 0; axis < 3; axis++) {
            position[axis] += BONES[bone].offset_m[axis];
        }
    }
}

void humanoid_rest_pose(GatherBodyPose *pose) {
    *pose = (GatherBodyPose){.size = sizeof *pose};
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        pose->rotations[bone][3] = 1.0f;
    }
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        pose->grips[hand].offset.rotation[3] = 1.0f;
    }
    place_at_rest(GATHER_BONE_HIPS, pose->hips);
    place_at_rest(GATHER_BONE_HEAD, pose->head);
    place_at_rest(GATHER_BONE_LEFT_HAND, pose->hands[GATHER_HAND_LEFT]);
    place_at_rest(GATHER_BONE_RIGHT_HAND, pose->hands[GATHER_HAND_RIGHT]);
}

void humanoid_rotation_in_root_space(const GatherBodyPose *body, GatherBone bone,
                                     float rotation[4]) {
    versor total = GLM_QUAT_IDENTITY_INIT;
    for (; bone != GATHER_BONE_NONE; bone = humanoid_bone(bone)->parent) {
        versor local;
        memcpy(local, body->rotations[bone], sizeof local);
        quaternion_multiply(local, total, total);
    }
    memcpy(rotation, total, sizeof total);
}

void humanoid_position_in_root_space(const GatherBodyPose *body, GatherBone bone,
                                     float position[3]) {
    glm_vec3_zero(position);
    for (; bone != GATHER_BONE_HIPS; bone = humanoid_bone(bone)->parent) {
        const HumanoidBone *link = humanoid_bone(bone);
        versor parent;
        memcpy(parent, body->rotations[link->parent], sizeof parent);
        glm_vec3_add(position, (float *)link->offset_m, position);
        glm_quat_rotatev(parent, position, position);
    }
    glm_vec3_add(position, (float *)body->hips, position);
}
