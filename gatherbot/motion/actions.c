#include "gatherbot/motion/actions.h"

#include "base/humanoid.h"
#include "libgather/core/pose_maths.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>

// A body described as an animator would: where the hips, hands and feet are. The limbs follow.
// In root space, for the standard figure; angles in radians. Pairs are left, then right.
typedef struct {
    float hips[3];
    float lean;  // of the back, forwards
    float twist; // of the back, to the left
    float nod;   // of the head, downwards
    float look;  // of the head, to the left
    float hands[GATHER_HAND_COUNT][3];
    float thumbs[GATHER_HAND_COUNT][3]; // the way that each points, and so a held tool
    float feet[GATHER_HAND_COUNT][3];
    float heels[GATHER_HAND_COUNT]; // how far each is raised
} Stance;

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

static Stance stance_at_ease(void) {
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
    pose_maths_joint(build->body, first, line);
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

// A hand or a foot that is out of reach stops short.
static void stance_to_body(const Stance *stance, GatherBodyPose *body) {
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
    pose_maths_place_joints(body);
}

// --- The actions ---

#define TURN (2 * GLM_PIf)
#define HAND_SPACING_M 0.1f // on a handle

enum {
    LEFT = GATHER_HAND_LEFT,
    RIGHT = GATHER_HAND_RIGHT
};

// A moment of working with a tool in both hands.
typedef struct {
    float phase;
    bool strikes; // the way here speeds up to the end, and does not ease
    vec3 hand;
    vec3 tool;
    float lean;
    float twist;
    float crouch_m;
} WorkKey;

static const WorkKey CHOP[] = {
    {0.00f, false, {-0.02f, 1.02f, 0.40f}, {0.25f, 0.25f, 1}, 0.22f, 0.15f, 0.05f},
    {0.22f, false, {-0.14f, 1.05f, 0.30f}, {-0.5f, 0.7f, 0.6f}, 0.10f, -0.15f, 0.03f},
    {0.66f, false, {-0.30f, 1.42f, 0.02f}, {-0.45f, 0.6f, -0.7f}, -0.05f, -0.75f, 0.01f},
    {0.76f, true, {-0.26f, 1.28f, 0.28f}, {-0.75f, 0.6f, 0.3f}, 0.08f, -0.35f, 0.03f},
    {0.83f, true, {-0.02f, 1.04f, 0.44f}, {0.2f, 0.15f, 1}, 0.25f, 0.18f, 0.06f},
    {1.00f, false, {-0.02f, 1.02f, 0.40f}, {0.25f, 0.25f, 1}, 0.22f, 0.15f, 0.05f},
};

static const WorkKey MINE[] = {
    {0.00f, false, {-0.04f, 0.84f, 0.40f}, {0, -0.2f, 1}, 0.50f, 0, 0.10f},
    {0.25f, false, {-0.10f, 1.05f, 0.26f}, {-0.1f, 1, 0.3f}, 0.15f, -0.10f, 0.04f},
    {0.68f, false, {-0.12f, 1.62f, 0.06f}, {-0.1f, 0.55f, -0.85f}, -0.12f, -0.20f, 0},
    {0.77f, true, {-0.08f, 1.48f, 0.30f}, {0, 1, 0.1f}, 0.12f, -0.10f, 0.03f},
    {0.86f, true, {-0.04f, 0.84f, 0.44f}, {0, -0.3f, 1}, 0.55f, 0, 0.11f},
    {1.00f, false, {-0.04f, 0.84f, 0.40f}, {0, -0.2f, 1}, 0.50f, 0, 0.10f},
};

static const WorkKey FISH[] = {
    {0.00f, false, {-0.08f, 1.02f, 0.30f}, {0, 0.45f, 1}, 0.08f, -0.10f, 0.02f},
    {0.30f, false, {-0.06f, 1.00f, 0.32f}, {0.1f, 0.35f, 1}, 0.12f, -0.05f, 0.02f},
    {0.55f, false, {-0.09f, 1.02f, 0.30f}, {-0.08f, 0.45f, 1}, 0.08f, -0.12f, 0.02f},
    {0.62f, false, {-0.10f, 1.14f, 0.22f}, {0, 1, 0.55f}, -0.06f, -0.15f, 0.03f},
    {0.80f, false, {-0.20f, 1.36f, 0.14f}, {-0.2f, 1, -0.3f}, -0.08f, -0.40f, 0.01f},
    {0.88f, false, {-0.07f, 1.08f, 0.38f}, {0, 0.3f, 1}, 0.18f, 0, 0.04f},
    {1.00f, false, {-0.08f, 1.02f, 0.30f}, {0, 0.45f, 1}, 0.08f, -0.10f, 0.02f},
};

typedef struct {
    float stride_m; // of a foot, ahead and behind
    float lift_m;
    float hips_m;
    float bob_m; // negative where the hips are highest with the legs apart
    float lean;
    float hands_m;
    float swing_m;
} Gait;

static const Gait WALK = {0.27f, 0.07f, 0.852f, 0.02f, 0.04f, 0.83f, 0.15f};
static const Gait RUN = {0.36f, 0.2f, 0.825f, -0.02f, 0.2f, 1.0f, 0.18f};

float action_seconds(Action action) {
    static const float SECONDS[ACTION_COUNT] = {
        [ACTION_IDLE] = 8,    [ACTION_WALK] = 1,    [ACTION_RUN] = 0.6f, [ACTION_WAVE] = 2,
        [ACTION_CHOP] = 1.2f, [ACTION_MINE] = 1.4f, [ACTION_FISH] = 6};
    return SECONDS[action];
}

static Stance idle(float phase) {
    Stance stance = stance_at_ease();
    float sway = sinf(TURN * phase);
    float breath = sinf(2 * TURN * phase);
    stance.hips[0] = 0.025f * sway;
    stance.lean = 0.02f + 0.015f * breath;
    stance.twist = 0.08f * sinf(TURN * phase + 1);
    stance.look = 0.45f * sinf(TURN * phase + 1.5f) * fabsf(sway);
    stance.nod = 0.04f * sinf(3 * TURN * phase);
    for (int side = LEFT; side <= RIGHT; side++) {
        stance.hands[side][0] += 0.025f * sway;
        stance.hands[side][1] += 0.006f * breath;
    }
    return stance;
}

static Stance wave(float phase) {
    Stance stance = idle(0);
    float flap = sinf(3 * TURN * phase);
    stance.twist = -0.1f;
    stance.hips[0] = 0.01f * flap;
    glm_vec3_copy((vec3){-0.36f + 0.09f * flap, 1.52f, 0.14f}, stance.hands[RIGHT]);
    glm_vec3_copy((vec3){1, -0.4f * flap, 0}, stance.thumbs[RIGHT]);
    return stance;
}

static Stance stride(const Gait *gait, float phase) {
    Stance stance = stance_at_ease();
    stance.hips[0] = 0.015f * sinf(TURN * phase);
    stance.hips[1] = gait->hips_m - gait->bob_m * cosf(2 * TURN * phase);
    stance.lean = gait->lean;
    stance.twist = 0.14f * cosf(TURN * phase);
    for (int side = LEFT; side <= RIGHT; side++) {
        // Each foot starts ahead, passes back along the ground, and returns through the air.
        float angle = TURN * phase + (side == LEFT ? 0 : GLM_PIf);
        float ahead = cosf(angle);
        float airborne = glm_max(-sinf(angle), 0);
        float pushing = glm_max(-cosf(angle - 0.5f), 0);
        stance.feet[side][0] *= 0.8f;
        stance.feet[side][1] += gait->lift_m * airborne + 0.05f * pushing * pushing;
        stance.feet[side][2] = gait->stride_m * ahead;
        stance.heels[side] = 0.7f * pushing * pushing - 0.2f * glm_max(ahead, 0);
        stance.hands[side][1] = gait->hands_m + 0.02f * ahead * (ahead - 1);
        stance.hands[side][2] = 0.03f + gait->lean / 2 - gait->swing_m * ahead;
        stance.thumbs[side][1] += 4 * gait->lean - 0.3f * ahead;
    }
    return stance;
}

// The last key of an action is at phase 1.
static Stance work(const WorkKey *keys, float phase) {
    while (keys[1].phase < phase) {
        keys++;
    }
    WorkKey from = keys[0];
    WorkKey to = keys[1];
    float share = glm_percent(from.phase, to.phase, phase);
    if (!to.strikes) {
        share = glm_smooth(share);
    } else if (!from.strikes) {
        share *= share;
    }
    Stance stance = stance_at_ease();
    stance.lean = glm_lerp(from.lean, to.lean, share);
    stance.twist = glm_lerp(from.twist, to.twist, share);
    stance.nod = 0.15f + stance.lean / 2;
    stance.hips[1] -= glm_lerp(from.crouch_m, to.crouch_m, share);
    stance.hips[2] = -0.12f * stance.lean;
    glm_vec3_copy((vec3){0.15f, 0.07f, 0.14f}, stance.feet[LEFT]);
    glm_vec3_copy((vec3){-0.16f, 0.07f, -0.12f}, stance.feet[RIGHT]);
    glm_vec3_lerp(from.hand, to.hand, share, stance.hands[RIGHT]);
    glm_vec3_lerp(from.tool, to.tool, share, stance.thumbs[RIGHT]);
    glm_vec3_normalize(stance.thumbs[RIGHT]);
    glm_vec3_copy(stance.thumbs[RIGHT], stance.thumbs[LEFT]);
    glm_vec3_add(stance.hands[RIGHT], (vec3){0.06f, 0, 0}, stance.hands[LEFT]);
    glm_vec3_muladds(stance.thumbs[RIGHT], -HAND_SPACING_M, stance.hands[LEFT]);
    return stance;
}

static Stance stance_of(Action action, float phase) {
    switch (action) {
    case ACTION_WALK:
        return stride(&WALK, phase);
    case ACTION_RUN:
        return stride(&RUN, phase);
    case ACTION_WAVE:
        return wave(phase);
    case ACTION_CHOP:
        return work(CHOP, phase);
    case ACTION_MINE:
        return work(MINE, phase);
    case ACTION_FISH:
        return work(FISH, phase);
    default:
        return idle(phase);
    }
}

void action_pose(Action action, float phase, GatherBodyPose *body) {
    Stance stance = stance_of(action, phase);
    stance_to_body(&stance, body);
    if (action >= ACTION_CHOP) {
        // The handle crosses the palm, and its head is on the thumb's side.
        GatherGrip *grip = &body->grips[RIGHT];
        *grip = (GatherGrip){GATHER_GRIP_TOOL, {.position = {-0.06f, -0.02f, 0}}};
        glm_quat(grip->offset.rotation, GLM_PI_2f, 1, 0, 0);
    }
}
