// Guesses an upper body from a head and two palms, on the standard figure at the player's size.
#include "base/humanoid.h"
#include "libgatherrig/check.h"
#include "libgatherrig/pose/retarget.h"

#define CHEST_FOLLOWS_HEAD 0.5f // the share of the head's turn that the chest takes
#define NECK_SHARE 0.4f         // of what is left
#define LEAN_MAX_RAD 0.9f
#define LEAN_PER_M 0.9f // a player who lowers their head also bends forward

typedef struct {
    float scale;
    versors turns[BODY_JOINTS];
    vec3s places[BODY_JOINTS];
} Torso;

static float player_scale(const GatherHandPose *hands) {
    bool known = hands->eye_height >= RIG_HEIGHT_MIN_M && hands->eye_height <= RIG_HEIGHT_MAX_M;
    return known ? hands->eye_height / standard_joint_height(GATHER_BONE_LEFT_EYE) : 1;
}

static void evaluate(Torso *torso, const GatherBodyPose *body) {
    torso->turns[GATHER_BONE_HIPS] = quat_load(body->rotations[GATHER_BONE_HIPS]);
    torso->places[GATHER_BONE_HIPS] = vec3_load(body->hips);
    for (GatherBone part = GATHER_BONE_SPINE; part < BODY_JOINTS; part++) {
        const HumanoidBone *bone = humanoid_bone(part);
        versors above = torso->turns[bone->parent];
        torso->turns[part] = glms_quat_mul(above, quat_load(body->rotations[part]));
        torso->places[part] = glms_vec3_muladds(quat_rotate(above, vec3_load(bone->offset_m)),
                                                torso->scale, torso->places[bone->parent]);
    }
}

static void store_limb(const Torso *torso, GatherBone first, GatherBodyPose *body) {
    for (GatherBone part = first; part < first + 3; part++) {
        quat_store(quat_relative(torso->turns[humanoid_bone(part)->parent], torso->turns[part]),
                   body->rotations[part]);
    }
}

// Down, and a little out and forward at the elbow: also where a tracked arm's elbow is led from.
static void hang_arm(GatherHand side, GatherBodyPose *body) {
    GatherBone arm = sided(GATHER_BONE_LEFT_UPPER_ARM, side);
    quat_store(glms_quatv(-1.35f * outward(side), vec3_of(0, 0, 1)), body->rotations[arm]);
    quat_store(quat_about_y(-0.3f * outward(side)), body->rotations[arm + 1]);
}

static void turn_head(Torso *torso, const GatherTransform *head, GatherBodyPose *body) {
    evaluate(torso, body);
    versors rest = quat_relative(torso->turns[GATHER_BONE_UPPER_CHEST], quat_load(head->rotation));
    versors neck = glms_quat_nlerp(glms_quat_identity(), rest, NECK_SHARE);
    quat_store(neck, body->rotations[GATHER_BONE_NECK]);
    quat_store(quat_relative(neck, rest), body->rotations[GATHER_BONE_HEAD]);
    evaluate(torso, body);
    vec3s neck_up = glms_vec3_sub(torso->places[GATHER_BONE_HEAD], torso->places[GATHER_BONE_HIPS]);
    vec3_store(glms_vec3_sub(vec3_load(head->position), neck_up), body->hips);
    memcpy(body->head, head->position, sizeof body->head);
}

static void reach_palm(Torso *torso, const GatherTransform *palm, GatherHand side,
                       GatherBodyPose *body) {
    GatherBone arm = sided(GATHER_BONE_LEFT_UPPER_ARM, side);
    versors turn = quat_load(palm->rotation);
    vec3s wrist = glms_vec3_sub(vec3_load(palm->position), quat_rotate(turn, palm_offset(side)));
    solve_two_bone_ik(wrist, vec3_of(0, 0, -1), 1, &torso->turns[arm], &torso->places[arm]);
    torso->turns[arm + 2] = turn;
    store_limb(torso, arm, body);
    vec3_store(wrist, body->hands[side]);
}

static void overlay(Torso *torso, const GatherHandPose *hands, GatherBodyPose *body) {
    if (hands->head_active) {
        vec3s hips = vec3_load(body->hips);
        turn_head(torso, &hands->head, body);
        for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
            vec3s hand = glms_vec3_sub(vec3_load(body->hands[side]), hips);
            vec3_store(glms_vec3_add(hand, vec3_load(body->hips)), body->hands[side]);
        }
    }
    for (GatherHand side = 0; side < GATHER_HAND_COUNT && hands->hands_active; side++) {
        hang_arm(side, body);
        evaluate(torso, body);
        reach_palm(torso, &hands->palms[side], side, body);
        body->grips[side] = hands->grips[side];
    }
}

static bool check_sizes(const GatherHandPose *hands, const GatherBodyPose *body) {
    return RIG_CHECK_SIZE(GatherHandPose, hands, NULL) &&
           RIG_CHECK_SIZE(GatherBodyPose, body, NULL);
}

void gatherrig_body_overlay_hands(const GatherHandPose *hands, GatherBodyPose *body) {
    if (!check_sizes(hands, body)) {
        return;
    }
    Torso torso = {.scale = player_scale(hands)};
    overlay(&torso, hands, body);
}

static void bend_spine(const Torso *torso, const GatherTransform *head, GatherBodyPose *body) {
    float heading = quat_heading(quat_load(head->rotation));
    // Whoever faces well away from their root has turned on the spot.
    float twist = CHEST_FOLLOWS_HEAD * sinf(heading);
    float lowered_m = standard_joint_height(GATHER_BONE_HEAD) - head->position[1] / torso->scale;
    float lean = glm_clamp(lowered_m * LEAN_PER_M, 0, LEAN_MAX_RAD);
    float facing = heading - 2 * twist;
    quat_store(quat_about_y(facing), body->rotations[GATHER_BONE_HIPS]);
    versors bend = glms_quat_mul(quat_about_y(twist / 3), glms_quatv(lean / 3, vec3_of(1, 0, 0)));
    for (GatherBone part = GATHER_BONE_SPINE; part <= GATHER_BONE_UPPER_CHEST; part++) {
        quat_store(bend, body->rotations[part]);
    }
}

static void plant_feet(Torso *torso, GatherBodyPose *body) {
    for (GatherHand side = 0; side < GATHER_HAND_COUNT; side++) {
        GatherBone leg = sided(GATHER_BONE_LEFT_UPPER_LEG, side);
        vec3s ankle = torso->places[leg + 2];
        ankle.y = standard_joint_height(leg + 2) * torso->scale;
        solve_two_bone_ik(ankle, vec3_of(0, 0, 1), 1, &torso->turns[leg], &torso->places[leg]);
        store_limb(torso, leg, body);
    }
}

void gatherrig_body_from_hands(const GatherHandPose *hands, GatherBodyPose *body) {
    if (!check_sizes(hands, body)) {
        return;
    }
    Torso torso = {.scale = player_scale(hands)};
    humanoid_rest_pose(body);
    body->hips[1] *= torso.scale;
    hang_arm(GATHER_HAND_LEFT, body);
    hang_arm(GATHER_HAND_RIGHT, body);
    if (hands->head_active) {
        bend_spine(&torso, &hands->head, body);
    }
    evaluate(&torso, body);
    vec3_store(torso.places[GATHER_BONE_HEAD], body->head);
    vec3_store(torso.places[GATHER_BONE_LEFT_HAND], body->hands[GATHER_HAND_LEFT]);
    vec3_store(torso.places[GATHER_BONE_RIGHT_HAND], body->hands[GATHER_HAND_RIGHT]);
    overlay(&torso, hands, body);
    evaluate(&torso, body);
    plant_feet(&torso, body);
}
