#include "libgatherrig/skeleton/tpose.h"

#include "libgatherrig/sides.h"

// A leg that is spread further than this took its foot along. Otherwise the sole is flat already.
#define SPREAD_WITH_FOOT_RAD 0.26f

typedef struct {
    const GatherRigSkeleton *skeleton;
    versors turns[GATHER_BONE_COUNT]; // from rest to T-pose, in model space
} Straightener;

static bool has(const Straightener *self, GatherBone part) {
    return self->skeleton->humanoid[part] != NO_BONE;
}

static vec3s rest_of(const Straightener *self, GatherBone part) {
    return mat4_position(self->skeleton->bones[self->skeleton->humanoid[part]].rest_model);
}

// From one joint to another, after the turn that `part` has so far.
static vec3s turned_span(const Straightener *self, GatherBone part, GatherBone from,
                         GatherBone to) {
    return quat_rotate(self->turns[part], glms_vec3_sub(rest_of(self, to), rest_of(self, from)));
}

static void add_turn(Straightener *self, GatherBone part, vec3s from, vec3s to) {
    self->turns[part] = glms_quat_mul(quat_between(from, to), self->turns[part]);
}

// Follows the part above, and then points the bone at `direction`, if both its ends are there.
static void aim(Straightener *self, GatherBone part, GatherBone end, vec3s direction) {
    self->turns[part] = self->turns[skeleton_part_above(self->skeleton, part)];
    if (end != GATHER_BONE_NONE && has(self, part) && has(self, end)) {
        add_turn(self, part, turned_span(self, part, part, end), direction);
    }
}

static void straighten_hand(Straightener *self, GatherHand side, vec3s out) {
    GatherBone hand = sided(GATHER_BONE_LEFT_HAND, side);
    GatherBone index = sided(GATHER_BONE_LEFT_INDEX_PROXIMAL, side);
    GatherBone little = sided(GATHER_BONE_LEFT_LITTLE_PROXIMAL, side);
    aim(self, hand, sided(GATHER_BONE_LEFT_MIDDLE_PROXIMAL, side), out);
    if (has(self, index) && has(self, little)) {
        vec3s knuckles = turned_span(self, hand, little, index);
        versors palm_down = glms_quatv(atan2f(knuckles.y, knuckles.z), vec3_of(1, 0, 0));
        self->turns[hand] = glms_quat_mul(palm_down, self->turns[hand]);
    }
    for (int finger = 0; finger < FINGER_COUNT; finger++) {
        for (int joint = 0; joint < FINGER_JOINTS; joint++) {
            GatherBone part = finger_bone(side, finger, joint);
            bool straight = finger > 0 && joint + 1 < FINGER_JOINTS;
            aim(self, part, straight ? part + 1 : GATHER_BONE_NONE, out);
        }
    }
}

static void straighten_side(Straightener *self, GatherHand side) {
    vec3s out = vec3_of(outward(side), 0, 0);
    GatherBone arm = sided(GATHER_BONE_LEFT_UPPER_ARM, side);
    aim(self, arm, arm + 1, out);
    aim(self, arm + 1, arm + 2, out);
    straighten_hand(self, side, out);

    GatherBone leg = sided(GATHER_BONE_LEFT_UPPER_LEG, side);
    vec3s along = turned_span(self, leg, leg, leg + 2);
    float spread = atan2f(along.x, -along.y);
    aim(self, leg, leg + 1, vec3_of(0, -1, 0));
    aim(self, leg + 1, leg + 2, vec3_of(0, -1, 0));
    if (fabsf(spread) > SPREAD_WITH_FOOT_RAD) {
        versors together = glms_quatv(-spread, vec3_of(0, 0, 1));
        self->turns[leg + 2] = glms_quat_mul(together, self->turns[leg + 2]);
    }
    self->turns[sided(GATHER_BONE_LEFT_TOES, side)] = self->turns[leg + 2];
}

// Each part's move from rest to T-pose: it turns about its joint, which its parent carries.
static void find_moves(const Straightener *self, mat4s moves[GATHER_BONE_COUNT]) {
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        if (has(self, part)) {
            GatherBone above = skeleton_part_above(self->skeleton, part);
            vec3s rest = rest_of(self, part);
            vec3s place = above == GATHER_BONE_NONE ? rest : glms_mat4_mulv3(moves[above], rest, 1);
            moves[part] =
                glms_translate(mat4_from_rigid(place, self->turns[part]), glms_vec3_negate(rest));
        }
    }
}

void tpose_straighten(GatherRigSkeleton *skeleton) {
    if (skeleton->format != GATHERRIG_FORMAT_GLTF && skeleton->format != GATHERRIG_FORMAT_BVH) {
        return;
    }
    Straightener self = {.skeleton = skeleton};
    vec3s across = glms_vec3_sub(rest_of(&self, GATHER_BONE_LEFT_UPPER_LEG),
                                 rest_of(&self, GATHER_BONE_RIGHT_UPPER_LEG));
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        self.turns[part] = quat_about_y(atan2f(across.z, fabsf(across.x)));
    }
    straighten_side(&self, GATHER_HAND_LEFT);
    straighten_side(&self, GATHER_HAND_RIGHT);

    mat4s moves[GATHER_BONE_COUNT];
    find_moves(&self, moves);
    for (int32_t i = 0; i < skeleton->count; i++) {
        Bone *bone = &skeleton->bones[skeleton->order[i]];
        if (bone->humanoid != GATHER_BONE_NONE) {
            bone->tpose = glms_mat4_mul(moves[bone->humanoid], bone->rest_model);
        } else if (bone->parent != NO_BONE) {
            bone->tpose =
                glms_mat4_mul(skeleton->bones[bone->parent].tpose, mat4_from_local(&bone->rest));
        }
    }
}
