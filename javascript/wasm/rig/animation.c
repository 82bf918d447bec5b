#include "javascript/wasm/rig/animation.h"

#include "base/common.h"
#include "base/humanoid.h"

#include <cglm/cglm.h>

#define EASING_PER_S 9.0f
#define STRIDE_PER_M 3.0f
#define FULL_STRIDE_M_PER_S 2.0f
#define FINGER_JOINTS 12 // of a hand, but for the thumb's
#define SWING_S 1.2
#define ARM_HANG 1.36f // from the T-pose down to the side

// Angles in radians. An arm is raised forwards, turned inwards, and bent at the elbow and wrist.
enum {
    BOW,
    TWIST,
    MAIN_ARM,
    OFF_ARM = MAIN_ARM + 4,
    ANGLE_COUNT = OFF_ARM + 4
};
enum {
    RAISE,
    INWARD,
    ELBOW,
    WRIST
};

typedef float Stance[ANGLE_COUNT];

// Each action goes to and fro between two stances.
static const Stance STANCES[ACTION_COUNT][2] = {
    [ACTION_IDLE] = {{0, 0, 0, 0, 0.15f, 0, 0, 0, 0.15f, 0},
                     {0.03f, 0, 0.04f, 0, 0.22f, 0, 0.04f, 0, 0.22f, 0}},
    [ACTION_GUARD] = {{0.06f, 0.1f, 0.3f, 0, 1.1f, 0.4f, 0.3f, 0.3f, 1.2f, 0},
                      {0.09f, 0.1f, 0.35f, 0, 1.15f, 0.4f, 0.35f, 0.3f, 1.25f, 0}},
    [ACTION_SWING] = {{0.3f, 0.25f, 0.9f, 0.1f, 0.35f, 0.7f, 0.3f, 0.3f, 0.9f, 0},
                      {-0.12f, -0.4f, 2.1f, -0.1f, 1.1f, 0.2f, 0.8f, 0.4f, 0.9f, 0}},
    [ACTION_FISH] = {{0.05f, 0.1f, 0.35f, 0.3f, 0.7f, 0.5f, 0.4f, 0.7f, 0.7f, 0},
                     {0.02f, 0.1f, 0.4f, 0.3f, 0.8f, 0.5f, 0.45f, 0.7f, 0.8f, 0}},
    [ACTION_PICK] = {{1.0f, 0.1f, 1.4f, 0.2f, 0.2f, 0, 0.6f, 0.2f, 0.6f, 0},
                     {0.85f, 0, 0.9f, 0.2f, 0.9f, 0, 0.6f, 0.2f, 0.6f, 0}},
};

void animation_advance(Animation *animation, CannedAction action, float speed_m_per_s,
                       float elapsed_s) {
    float ease = 1.0f - expf(-EASING_PER_S * elapsed_s);
    float pace = glm_clamp_zo(speed_m_per_s / FULL_STRIDE_M_PER_S);
    animation->time_s += elapsed_s;
    animation->stride =
        fmodf(animation->stride + speed_m_per_s * elapsed_s * STRIDE_PER_M, 2 * GLM_PIf);
    animation->walking = glm_lerp(animation->walking, sqrtf(pace), ease);
    for (CannedAction each = 0; each < ACTION_COUNT; each++) {
        animation->weights[each] = glm_lerp(animation->weights[each], each == action, ease);
    }
}

// From 0 to 1 and back. A swing is wound up slowly and comes down fast.
static float progress_of(CannedAction action, double time_s) {
    if (action != ACTION_SWING) {
        return 0.5f + 0.5f * (float)sin(time_s * (action == ACTION_PICK ? 4.0 : 1.8));
    }
    float phase = (float)fmod(time_s / SWING_S, 1.0);
    return glm_smoothstep(0.1f, 0.75f, phase) - glm_smoothstep(0.82f, 1.0f, phase);
}

static void mix_stance(const Animation *animation, Stance stance) {
    for (CannedAction action = 0; action < ACTION_COUNT; action++) {
        float progress = progress_of(action, animation->time_s);
        for (int angle = 0; angle < ANGLE_COUNT; angle++) {
            float value = glm_lerp(STANCES[action][0][angle], STANCES[action][1][angle], progress);
            stance[angle] += value * animation->weights[action];
        }
    }
}

// Turns a bone further, about an axis of its parent's.
static void turn(GatherBodyPose *pose, GatherBone bone, int axis, float angle) {
    versor extra;
    versor before;
    versor after;
    glm_quat(extra, angle, axis == 0, axis == 1, axis == 2);
    glm_vec4_ucopy(pose->rotations[bone], before);
    glm_quat_mul(extra, before, after);
    glm_vec4_ucopy(after, pose->rotations[bone]);
}

static void pose_arm(GatherBodyPose *pose, bool left, const float *angles, float sway) {
    GatherBone upper = left ? GATHER_BONE_LEFT_UPPER_ARM : GATHER_BONE_RIGHT_UPPER_ARM;
    float side = left ? 1.0f : -1.0f;
    turn(pose, upper, 2, -side * ARM_HANG);
    turn(pose, upper, 0, side * sway - angles[RAISE]);
    turn(pose, upper, 1, -side * angles[INWARD]);
    turn(pose, upper + 1, 1, -side * (angles[ELBOW] + 0.5f * fabsf(sway)));
    turn(pose, upper + 2, 1, side * angles[WRIST]);
}

static void curl_fingers(GatherBodyPose *pose, float angle) {
    pose->parts |= GATHER_POSE_FINGERS;
    for (int joint = 0; joint < FINGER_JOINTS; joint++) {
        turn(pose, GATHER_BONE_LEFT_INDEX_PROXIMAL + joint, 2, -angle);
        turn(pose, GATHER_BONE_RIGHT_INDEX_PROXIMAL + joint, 2, angle);
    }
}

void animation_walk(const Animation *animation, GatherBodyPose *pose) {
    static const GatherBone THIGHS[] = {GATHER_BONE_LEFT_UPPER_LEG, GATHER_BONE_RIGHT_UPPER_LEG};
    for (size_t leg = 0; leg < COUNT_OF(THIGHS); leg++) {
        float phase = animation->stride + (float)leg * GLM_PIf;
        float knee = 0.15f + 0.95f * fmaxf(0, cosf(phase + 0.5f));
        turn(pose, THIGHS[leg], 0, -(0.15f + 0.6f * sinf(phase)) * animation->walking);
        turn(pose, THIGHS[leg] + 1, 0, knee * animation->walking);
    }
}

void animation_pose(const Animation *animation, float height_m, bool left_handed,
                    GatherBodyPose *pose) {
    Stance stance = {0};
    mix_stance(animation, stance);
    float step = sinf(animation->stride) * animation->walking;
    float sway = 0.6f * step * animation->weights[ACTION_IDLE];

    humanoid_rest_pose(pose);
    pose->hips[1] = (pose->hips[1] - 0.05f * step * step) * height_m / HUMANOID_HEIGHT_M;
    for (GatherBone bone = GATHER_BONE_SPINE; bone <= GATHER_BONE_CHEST; bone++) {
        turn(pose, bone, 0, 0.5f * stance[BOW] + 0.04f * animation->walking);
        turn(pose, bone, 1, (left_handed ? -0.5f : 0.5f) * stance[TWIST]);
    }
    pose_arm(pose, left_handed, &stance[MAIN_ARM], sway);
    pose_arm(pose, !left_handed, &stance[OFF_ARM], sway);
    curl_fingers(pose, glm_lerp(1.15f, 0.3f, animation->weights[ACTION_IDLE]));
    animation_walk(animation, pose);
}
