#include "libgatherrig/skeleton/measure.h"

#include "base/humanoid.h"
#include "libgatherrig/fail.h"
#include "libgatherrig/pose/figure.h"
#include "libgatherrig/skeleton/tpose.h"

// Anything shorter, in the file's units, is taken for a mistake and keeps its size.
#define SCALED_HEIGHT_MIN 1e-3f
#define ANKLE_HEIGHT_MAX_M 0.4f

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

bool measure_is_folded(GatherRigSkeleton *skeleton) {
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

static vec3s tpose_position(const GatherRigSkeleton *skeleton, GatherBone part) {
    return mat4_position(skeleton->bones[skeleton->humanoid[part]].tpose);
}

// With no mesh to measure, head and ankles are taken to lie where the standard figure has them.
static float height_of_bones(const GatherRigSkeleton *skeleton) {
    float standard_m =
        figure_standard_height(GATHER_BONE_HEAD) - figure_standard_height(GATHER_BONE_LEFT_FOOT);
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
    step.y += figure_standard_height(GATHER_BONE_LEFT_FOOT);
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

bool measure_skeleton(GatherRigSkeleton *skeleton, Bounds bounds, GatherRigError *error) {
    place_bones(skeleton, glms_mat4_identity());
    if (skeleton->format == GATHERRIG_FORMAT_TSV) {
        return true;
    }
    if (!check_bones(skeleton, error)) {
        return false;
    }
    mat4s turn = upright_turn(skeleton);
    place_bones(skeleton, turn);
    vec3s size = glms_mat4_mulv3(turn, glms_vec3_sub(bounds.max, bounds.min), 0);
    skeleton->file_height = bounds.known ? fabsf(size.y) : 0;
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
    return check_bones(skeleton, error) && figure_build(skeleton, error);
}
