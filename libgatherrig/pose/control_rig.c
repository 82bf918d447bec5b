#include "libgatherrig/pose/control_rig.h"

#include "base/humanoid.h"
#include "libgatherrig/check.h"
#include "libgatherrig/names/bone_name.h"
#include "libgatherrig/sides.h"

#include <assert.h>

// A twist bone that starts at the elbow still covers a length of the forearm.
#define TWIST_SHARE_MIN 0.25f

float standard_joint_height(GatherBone part) {
    float height_m = 0;
    for (; part != GATHER_BONE_NONE; part = humanoid_bone(part)->parent) {
        height_m += humanoid_bone(part)->offset_m[1];
    }
    return height_m;
}

vec3s palm_offset(GatherHand side) {
    return vec3_of(0.06f * outward(side), -0.02f, 0);
}

float control_rig_sole_height(const ControlRig *rig, float scale,
                              const vec3s positions[BODY_JOINTS]) {
    static const GatherBone SOLES[] = {GATHER_BONE_LEFT_FOOT, GATHER_BONE_RIGHT_FOOT,
                                       GATHER_BONE_LEFT_TOES, GATHER_BONE_RIGHT_TOES};
    float lowest = FLT_MAX;
    for (size_t i = 0; i < COUNT_OF(SOLES); i++) {
        lowest = glm_min(lowest, positions[SOLES[i]].y - scale * rig->positions[SOLES[i]].y);
    }
    return lowest;
}

static void measure_proportions(const GatherRigSkeleton *skeleton, ControlRig *rig) {
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        int32_t bone = skeleton->humanoid[part];
        GatherBone above = skeleton_part_above(skeleton, part);
        vec3s from = above == GATHER_BONE_NONE ? glms_vec3_zero() : rig->positions[above];
        rig->parents[part] = humanoid_bone(part)->parent;
        rig->positions[part] = bone == NO_BONE ? from : mat4_position(skeleton->bones[bone].tpose);
        if (part < BODY_JOINTS) {
            rig->above[part] = above;
            rig->offsets[part] = glms_vec3_sub(rig->positions[part], from);
        }
    }
    rig->top_of_spine = skeleton_part_above(skeleton, GATHER_BONE_NECK);
}

// It is called one, or it is a second segment of the forearm, as in Rigify and MakeHuman.
static bool is_forearm_twist(const GatherRigSkeleton *skeleton, int32_t bone, GatherHand side) {
    int32_t hand = skeleton->humanoid[sided(GATHER_BONE_LEFT_HAND, side)];
    int32_t forearm = skeleton->humanoid[sided(GATHER_BONE_LEFT_LOWER_ARM, side)];
    if (skeleton->bones[bone].humanoid != GATHER_BONE_NONE ||
        !skeleton_descends(skeleton, bone, forearm) || skeleton_descends(skeleton, bone, hand)) {
        return false;
    }
    BoneName name;
    name_read(skeleton->bones[bone].name, &name);
    bool segment = (name.part == WORD_FOREARM || name.part == WORD_WRIST) &&
                   skeleton_descends(skeleton, hand, bone);
    return (name.twist || segment) && !name.end && !name.helper &&
           mat4_is_invertible(skeleton->bones[bone].tpose);
}

static void find_twists(const GatherRigSkeleton *skeleton, GatherHand side, ControlRig *rig,
                        int32_t bones[JOINTS_MAX]) {
    vec3s elbow = rig->positions[sided(GATHER_BONE_LEFT_LOWER_ARM, side)];
    vec3s forearm = rig->offsets[sided(GATHER_BONE_LEFT_HAND, side)];
    int found = 0;
    for (int32_t bone = 0; bone < skeleton->count && found < RIG_TWISTS_MAX; bone++) {
        if (is_forearm_twist(skeleton, bone, side)) {
            vec3s offset = glms_vec3_sub(mat4_position(skeleton->bones[bone].tpose), elbow);
            float along = glms_vec3_dot(offset, forearm) / (glms_vec3_norm2(forearm) + FLT_MIN);
            bones[GATHER_BONE_COUNT + rig->twist_count] = bone;
            rig->twists[rig->twist_count++] =
                (Twist){side, glm_clamp(along, TWIST_SHARE_MIN, 1), offset};
            found++;
        }
    }
}

static int carrier_of(const GatherRigSkeleton *skeleton, int32_t bone, const int32_t *bones,
                      int joint_count) {
    while ((bone = skeleton->bones[bone].parent) != NO_BONE) {
        for (int joint = 0; joint < joint_count; joint++) {
            if (bones[joint] == bone) {
                return joint;
            }
        }
    }
    return NO_JOINT;
}

// A product of quaternions is linear in the middle one.
static mat4s sandwich(versors before, versors after) {
    mat4s matrix = glms_mat4_identity();
    for (int column = 0; column < 4; column++) {
        versors unit = quat_load(matrix.raw[column]);
        quat_store(glms_quat_mul(before, glms_quat_mul(unit, after)), matrix.raw[column]);
    }
    return matrix;
}

static Drive make_drive(const GatherRigSkeleton *skeleton, const int32_t *bones, int joint,
                        int joint_count) {
    const Bone *bone = &skeleton->bones[bones[joint]];
    int carrier = carrier_of(skeleton, bones[joint], bones, joint_count);
    mat4s parent = bone->parent == NO_BONE ? glms_mat4_mul(skeleton->file_to_model, bone->above)
                                           : skeleton->bones[bone->parent].tpose;
    vec3s origin = carrier == NO_JOINT ? glms_vec3_zero()
                                       : mat4_position(skeleton->bones[bones[carrier]].tpose);
    // Without its own scale, a mirrored bone has the same handedness as its parent.
    mat4s unscaled =
        glms_scale(bone->tpose, glms_vec3_div(glms_vec3_one(), vec3_load(bone->rest.scale)));
    return (Drive){.to_rotation =
                       sandwich(quat_inverse(mat4_rotation(parent)), mat4_rotation(unscaled)),
                   .to_position = glms_translate(glms_mat4_inv(parent), origin),
                   .bone = bones[joint],
                   .joint = (int16_t)joint,
                   .carrier = (int16_t)carrier,
                   .regular = joint > GATHER_BONE_HIPS && joint < GATHER_BONE_COUNT &&
                              carrier == skeleton_part_above(skeleton, joint)};
}

bool control_rig_build(GatherRigSkeleton *skeleton, GatherRigError *error) {
    assert(!skeleton->rig && skeleton_missing(skeleton) == GATHER_BONE_NONE);
    ControlRig *rig = rig_allocate(1, sizeof *rig, error);
    if (!rig) {
        return false;
    }
    measure_proportions(skeleton, rig);
    int32_t bones[JOINTS_MAX];
    memcpy(bones, skeleton->humanoid, sizeof skeleton->humanoid);
    find_twists(skeleton, GATHER_HAND_LEFT, rig, bones);
    find_twists(skeleton, GATHER_HAND_RIGHT, rig, bones);
    int joint_count = GATHER_BONE_COUNT + rig->twist_count;
    for (int joint = 0; joint < joint_count; joint++) {
        if (bones[joint] != NO_BONE) {
            rig->drives[rig->drive_count++] = make_drive(skeleton, bones, joint, joint_count);
        }
    }
    skeleton->rig = rig;
    return true;
}

AnchorBone anchor_of_part(const GatherRigSkeleton *skeleton, GatherBone part) {
    assert(skeleton->rig);
    part = skeleton->humanoid[part] == NO_BONE ? skeleton_part_above(skeleton, part) : part;
    mat4s tpose = skeleton->bones[skeleton->humanoid[part]].tpose;
    return (AnchorBone){skeleton->humanoid[part], 1,
                        glms_translate(glms_mat4_inv(tpose), mat4_position(tpose))};
}

// The handle runs out past the thumb, and the item's -X faces the way the knuckles do.
mat4s anchor_grip(GatherHand side) {
    versors forward = glms_quatv(GLM_PI_2f, vec3_of(1, 0, 0));
    versors about_handle = quat_about_y(side == GATHER_HAND_LEFT ? GLM_PIf : 0);
    return mat4_from_rigid(palm_offset(side), glms_quat_mul(forward, about_handle));
}
