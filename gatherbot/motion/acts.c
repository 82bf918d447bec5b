#include "gatherbot/motion/acts.h"

#include "base/common.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>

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

float act_seconds(Act act) {
    static const float SECONDS[ACT_COUNT] = {
        [ACT_IDLE] = 8,    [ACT_WALK] = 1,    [ACT_RUN] = 0.6f, [ACT_WAVE] = 2,
        [ACT_CHOP] = 1.2f, [ACT_MINE] = 1.4f, [ACT_FISH] = 6};
    return SECONDS[act];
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

// The last key of an act is at phase 1.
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

static Stance stance_of(Act act, float phase) {
    switch (act) {
    case ACT_WALK:
        return stride(&WALK, phase);
    case ACT_RUN:
        return stride(&RUN, phase);
    case ACT_WAVE:
        return wave(phase);
    case ACT_CHOP:
        return work(CHOP, phase);
    case ACT_MINE:
        return work(MINE, phase);
    case ACT_FISH:
        return work(FISH, phase);
    default:
        return idle(phase);
    }
}

void act_pose(Act act, float phase, GatherBodyPose *body) {
    Stance stance = stance_of(act, phase);
    stance_to_body(&stance, body);
    if (act >= ACT_CHOP) {
        // The handle crosses the palm, and its head is on the thumb's side.
        GatherGrip *grip = &body->grips[RIGHT];
        *grip = (GatherGrip){GATHER_GRIP_TOOL, {.position = {-0.06f, -0.02f, 0}}};
        glm_quat(grip->offset.rotation, GLM_PI_2f, 1, 0, 0);
    }
}
