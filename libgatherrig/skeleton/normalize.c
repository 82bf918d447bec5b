#include "libgatherrig/skeleton/normalize.h"

#include "base/humanoid.h"
#include "libgatherrig/check.h"
#include "libgatherrig/pose/control_rig.h"
#include "libgatherrig/sides.h"

// A leg that is spread further than this took its foot along. Otherwise the sole is flat already.
#define SPREAD_WITH_FOOT_RAD 0.26f

// Anything shorter, in the file's units, is taken for a mistake and keeps its size.
#define SCALED_HEIGHT_MIN 1e-3f
#define ANKLE_HEIGHT_MAX_M 0.4f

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

// Sets each bone's `tpose` from its `rest_model`. VRM requires a T-pose, and is taken at its word.
static void tpose_straighten(GatherRigSkeleton *skeleton) {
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

static void place_bones(GatherRigSkeleton *skeleton, mat4s file_to_model) {
    skeleton->file_to_model = file_to_model;
    for (int32_t i = 0; i < skeleton->count; i++) {
        Bone *bone = &skeleton->bones[skeleton->order[i]];
        mat4s parent = bone->parent == NO_BONE ? glms_mat4_mul(file_to_model, bone->above)
                                               : skeleton->bones[bone->parent].rest_model;
        bone->rest_model = glms_mat4_mul(parent, mat4_from_local(&bone->rest));
        bone->tpose = bone->rest_model;
    }
}

static vec3s span(const GatherRigSkeleton *skeleton, GatherBone from, GatherBone to) {
    return glms_vec3_sub(mat4_position(skeleton->bones[skeleton->humanoid[to]].rest_model),
                         mat4_position(skeleton->bones[skeleton->humanoid[from]].rest_model));
}

bool normalize_is_folded(GatherRigSkeleton *skeleton) {
    if (skeleton_missing(skeleton) != GATHER_BONE_NONE) {
        return false;
    }
    place_bones(skeleton, glms_mat4_identity());
    vec3s up = span(skeleton, GATHER_BONE_HIPS, GATHER_BONE_HEAD);
    return glms_vec3_dot(up, span(skeleton, GATHER_BONE_HIPS, GATHER_BONE_LEFT_FOOT)) >= 0 ||
           glms_vec3_dot(up, span(skeleton, GATHER_BONE_HIPS, GATHER_BONE_RIGHT_FOOT)) >= 0;
}

// The axis nearest to a direction, among those at right angles to `taken`.
static vec3s nearest_axis(vec3s direction, vec3s taken) {
    int best = taken.raw[0] == 0 ? 0 : 1;
    for (int axis = 0; axis < 3; axis++) {
        if (taken.raw[axis] == 0 && fabsf(direction.raw[axis]) > fabsf(direction.raw[best])) {
            best = axis;
        }
    }
    vec3s nearest = glms_vec3_zero();
    nearest.raw[best] = direction.raw[best] < 0 ? -1 : 1;
    return nearest;
}

// The quarter turns that bring the head up and the left side to +X.
static mat4s upright_turn(const GatherRigSkeleton *skeleton) {
    vec3s up = vec3_of(0, 1, 0);
    vec3s left = vec3_of(skeleton->format == GATHERRIG_FORMAT_VRM0 ? -1 : 1, 0, 0);
    if (skeleton_missing(skeleton) == GATHER_BONE_NONE) {
        up =
            nearest_axis(span(skeleton, GATHER_BONE_LEFT_FOOT, GATHER_BONE_HEAD), glms_vec3_zero());
        left = nearest_axis(span(skeleton, GATHER_BONE_RIGHT_UPPER_ARM, GATHER_BONE_LEFT_UPPER_ARM),
                            up);
    }
    mat4s axes = glms_mat4_identity();
    axes.col[0] = glms_vec4(left, 0);
    axes.col[1] = glms_vec4(up, 0);
    axes.col[2] = glms_vec4(glms_vec3_cross(left, up), 0);
    return glms_mat4_transpose(axes);
}

int normalize_up_axis(GatherRigSkeleton *skeleton) {
    place_bones(skeleton, glms_mat4_identity());
    mat4s turn = upright_turn(skeleton);
    return turn.col[0].y != 0 ? 0 : 1 + (turn.col[2].y != 0);
}

static vec3s tpose_position(const GatherRigSkeleton *skeleton, GatherBone part) {
    return mat4_position(skeleton->bones[skeleton->humanoid[part]].tpose);
}

// With no mesh to measure, head and ankles are taken to lie where the standard figure has them.
static float height_of_bones(const GatherRigSkeleton *skeleton) {
    float standard_m =
        standard_joint_height(GATHER_BONE_HEAD) - standard_joint_height(GATHER_BONE_LEFT_FOOT);
    float own = tpose_position(skeleton, GATHER_BONE_HEAD).y -
                tpose_position(skeleton, GATHER_BONE_LEFT_FOOT).y;
    return own * HUMANOID_HEIGHT_M / standard_m;
}

// A BVH skeleton hangs from its hips, and some models have their origin in the middle.
static bool is_off_floor(const GatherRigSkeleton *skeleton) {
    float ankle_m = tpose_position(skeleton, GATHER_BONE_LEFT_FOOT).y * skeleton->scale;
    return skeleton->format == GATHERRIG_FORMAT_BVH || fabsf(ankle_m) > ANKLE_HEIGHT_MAX_M;
}

static vec3s step_onto_floor(const GatherRigSkeleton *skeleton) {
    vec3s below = tpose_position(skeleton, GATHER_BONE_HIPS);
    below.y = tpose_position(skeleton, GATHER_BONE_LEFT_FOOT).y;
    vec3s step = glms_vec3_scale(below, -skeleton->scale);
    step.y += standard_joint_height(GATHER_BONE_LEFT_FOOT);
    return step;
}

static bool check_bones(const GatherRigSkeleton *skeleton, GatherRigError *error) {
    for (int32_t i = 0; i < skeleton->count; i++) {
        const Bone *bone = &skeleton->bones[skeleton->order[i]];
        if (!floats_within((const float *)&bone->rest_model, 16, RIG_NUMBER_MAX)) {
            return rig_fail(error, "bone \"%s\" is too large or too far away", bone->name);
        }
        if (bone->humanoid != GATHER_BONE_NONE && !mat4_is_invertible(bone->rest_model)) {
            return rig_fail(error, "bone \"%s\" has a scale of zero", bone->name);
        }
    }
    return true;
}

bool normalize_skeleton(GatherRigSkeleton *skeleton, float mesh_height, GatherRigError *error) {
    place_bones(skeleton, glms_mat4_identity());
    if (skeleton->format == GATHERRIG_FORMAT_TSV) {
        return true;
    }
    if (!check_bones(skeleton, error)) {
        return false;
    }
    mat4s turn = upright_turn(skeleton);
    place_bones(skeleton, turn);
    skeleton->file_height = mesh_height;
    if (skeleton_missing(skeleton) != GATHER_BONE_NONE) {
        return true;
    }
    tpose_straighten(skeleton);
    // A pair of boots on a whole skeleton is no measure of the figure.
    float by_bones = height_of_bones(skeleton);
    if (skeleton->file_height < 0.7f * by_bones) {
        skeleton->file_height = by_bones;
    }
    if (skeleton->file_height > SCALED_HEIGHT_MIN) {
        skeleton->scale = HUMANOID_HEIGHT_M / skeleton->file_height;
    }
    mat4s file_to_model = glms_mat4_mul(mat4_from_scale(skeleton->scale), turn);
    if (is_off_floor(skeleton)) {
        file_to_model.col[3] = glms_vec4(step_onto_floor(skeleton), 1);
    }
    place_bones(skeleton, file_to_model);
    tpose_straighten(skeleton);
    return check_bones(skeleton, error) && control_rig_build(skeleton, error);
}
