#include "gatherbot/motion/stance.h"

#include "base/humanoid.h"
#include "libgather/core/figure.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>

#define STRAIGHTEST 0.999f // a straight limb would have no plane to bend in

// The body as it is built, with each bone's turn in root space.
typedef struct {
    GatherBodyPose *body;
    versor turns[GATHER_BONE_COUNT];
} Build;

// The directions of a limb's two bones, and of the hinge between them.
typedef struct {
    vec3 upper;
    vec3 lower;
    vec3 hinge;
} Limb;

Stance stance_at_ease(void) {
    return (Stance){.hips = {0, 0.872f, 0},
                    .hands = {{0.22f, 0.81f, 0.05f}, {-0.22f, 0.81f, 0.05f}},
                    .thumbs = {{-0.2f, 0.2f, 1}, {0.2f, 0.2f, 1}},
                    .feet = {{0.11f, 0.07f, 0}, {-0.11f, 0.07f, 0}}};
}

static void set_turn(Build *build, GatherBone bone, versor turn) {
    glm_quat_copy(turn, build->turns[bone]);
    versor undo_parent = GLM_QUAT_IDENTITY_INIT;
    if (bone != GATHER_BONE_HIPS) {
        glm_quat_conjugate(build->turns[humanoid_bone(bone)->parent], undo_parent);
    }
    glm_quat_mul(undo_parent, turn, build->body->rotations[bone]);
}

static void set_angles(Build *build, GatherBone bone, float pitch, float yaw) {
    versor pitched;
    versor yawed;
    versor turn;
    glm_quat(pitched, pitch, 1, 0, 0);
    glm_quat(yawed, yaw, 0, 1, 0);
    glm_quat_mul(yawed, pitched, turn);
    set_turn(build, bone, turn);
}

// Turns the bone so that its X and Y axes lie along these, which are square to each other.
static void set_axes(Build *build, GatherBone bone, vec3 x, float x_sign, vec3 y, float y_sign) {
    mat3 axes;
    glm_vec3_scale(x, x_sign, axes[0]);
    glm_vec3_scale(y, y_sign, axes[1]);
    glm_vec3_cross(axes[0], axes[1], axes[2]);
    versor turn;
    glm_mat3_quat(axes, turn);
    set_turn(build, bone, turn);
}

// The part of `direction` that is square to the unit vector `axis`, made a unit long.
static void square_to(vec3 axis, vec3 direction, vec3 result) {
    glm_vec3_copy(direction, result);
    glm_vec3_muladds(axis, -glm_vec3_dot(direction, axis), result);
    glm_vec3_normalize(result);
}

static float bone_length(GatherBone next) {
    return glm_vec3_norm((float *)humanoid_bone(next)->offset_m);
}

// The limb that starts at `first` reaches for `target`, and its middle joint points towards `bend`.
static Limb reach(Build *build, GatherBone first, const float target[3], vec3 bend) {
    vec3 line;
    figure_joint(build->body, first, line);
    glm_vec3_sub((float *)target, line, line);
    float upper_m = bone_length(first + 1);
    float lower_m = bone_length(first + 2);
    float span_m = glm_min(glm_vec3_norm(line), (upper_m + lower_m) * STRAIGHTEST);
    glm_vec3_normalize(line);
    vec3 aside;
    square_to(line, bend, aside);

    float along_m = (upper_m * upper_m - lower_m * lower_m + span_m * span_m) / (2 * span_m);
    float aside_m = sqrtf(glm_max(upper_m * upper_m - along_m * along_m, 0));
    Limb limb;
    glm_vec3_scale(line, along_m, limb.upper);
    glm_vec3_muladds(aside, aside_m, limb.upper);
    glm_vec3_scale(line, span_m, limb.lower);
    glm_vec3_sub(limb.lower, limb.upper, limb.lower);
    glm_vec3_normalize(limb.upper);
    glm_vec3_normalize(limb.lower);
    glm_vec3_cross(aside, line, limb.hinge);
    return limb;
}

static void pose_arm(Build *build, const Stance *stance, GatherHand hand) {
    bool left = hand == GATHER_HAND_LEFT;
    float side = left ? 1 : -1;
    GatherBone shoulder = left ? GATHER_BONE_LEFT_SHOULDER : GATHER_BONE_RIGHT_SHOULDER;
    set_turn(build, shoulder, build->turns[GATHER_BONE_UPPER_CHEST]);
    Limb arm = reach(build, shoulder + 1, stance->hands[hand], (vec3){side * 0.5f, -0.5f, -0.6f});
    set_axes(build, shoulder + 1, arm.upper, side, arm.hinge, -side);
    set_axes(build, shoulder + 2, arm.lower, side, arm.hinge, -side);

    // In the T-pose the thumb points along +Z, and the fingers carry on from the forearm.
    vec3 thumb;
    vec3 fingers;
    vec3 back;
    glm_vec3_normalize_to((float *)stance->thumbs[hand], thumb);
    square_to(thumb, arm.lower, fingers);
    glm_vec3_cross(thumb, fingers, back);
    set_axes(build, shoulder + 3, fingers, side, back, side);
}

static void pose_leg(Build *build, const Stance *stance, GatherHand side) {
    bool left = side == GATHER_HAND_LEFT;
    GatherBone thigh = left ? GATHER_BONE_LEFT_UPPER_LEG : GATHER_BONE_RIGHT_UPPER_LEG;
    float toe_out = left ? 0.1f : -0.1f;
    Limb leg = reach(build, thigh, stance->feet[side], (vec3){toe_out, 0, 1});
    set_axes(build, thigh, leg.hinge, 1, leg.upper, -1);
    set_axes(build, thigh + 1, leg.hinge, 1, leg.lower, -1);
    set_angles(build, thigh + 2, stance->heels[side], toe_out);
}

void stance_to_body(const Stance *stance, GatherBodyPose *body) {
    humanoid_rest_pose(body);
    Build build = {.body = body};
    glm_vec3_copy((float *)stance->hips, body->hips);
    for (GatherBone bone = GATHER_BONE_HIPS; bone <= GATHER_BONE_UPPER_CHEST; bone++) {
        float share = (float)(bone + 1) / (GATHER_BONE_UPPER_CHEST + 1);
        set_angles(&build, bone, stance->lean * share, stance->twist * share);
    }
    set_angles(&build, GATHER_BONE_NECK, (stance->lean + stance->nod) / 2,
               (stance->twist + stance->look) / 2);
    set_angles(&build, GATHER_BONE_HEAD, stance->nod, stance->look);
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        pose_arm(&build, stance, side);
        pose_leg(&build, stance, side);
    }
    figure_place_joints(body);
}
