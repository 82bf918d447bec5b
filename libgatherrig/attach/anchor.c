// Named places on a skeleton, and the callbacks that are bound to them.
#include "base/humanoid.h"
#include "libgatherrig/avatar.h"
#include "libgatherrig/check.h"
#include "libgatherrig/pose/control_rig.h"

#define HIP_CLEARANCE_M 0.1f // beyond the hip joint
#define HIP_TILT_RAD 3.75f   // down and back
#define BACK_CLEARANCE_M 0.16f

static const Anchor *find_defined(const GatherRigSkeleton *skeleton, const char *name) {
    for (size_t i = 0; i < skeleton->anchors.count; i++) {
        if (strcmp(skeleton->anchors.items[i].name, name) == 0) {
            return &skeleton->anchors.items[i];
        }
    }
    return NULL;
}

static bool add_anchor(GatherRigSkeleton *skeleton, const char *name, const AnchorBone *bones,
                       int32_t count, GatherRigError *error) {
    Anchor anchor = {.bone_count = count};
    if (!rig_copy_name(anchor.name, name, "the anchor's name", error)) {
        return false;
    }
    if (find_defined(skeleton, name)) {
        return rig_fail(error, "there is already an anchor named \"%s\"", name);
    }
    if (skeleton->anchors.count == RIG_ANCHORS_MAX) {
        return rig_fail(error, "a skeleton can have at most %d anchors", RIG_ANCHORS_MAX);
    }
    for (int32_t i = 0; i < count; i++) {
        if (!floats_within((const float *)&bones[i].offset, 16, FLT_MAX)) {
            return rig_fail(error, "anchor \"%s\": its matrix is not finite", name);
        }
    }
    memcpy(anchor.bones, bones, count * sizeof *bones);
    if (!ARRAY_TRY_RESERVE(&skeleton->anchors, skeleton->anchors.count + 1)) {
        return rig_fail_memory(error);
    }
    skeleton->anchors.items[skeleton->anchors.count++] = anchor;
    return true;
}

static bool check_bone(const GatherRigSkeleton *skeleton, int32_t bone, GatherRigError *error) {
    return (bone >= 0 && bone < skeleton->count) ||
           rig_fail(error, "the skeleton has no bone %d to hang an anchor from", bone);
}

bool gatherrig_anchor_define(GatherRigSkeleton *skeleton, const char *name, int32_t bone,
                             const float offset[16], GatherRigError *error) {
    AnchorBone only = {bone, 1, offset ? mat4_load(offset) : glms_mat4_identity()};
    return check_bone(skeleton, bone, error) && add_anchor(skeleton, name, &only, 1, error);
}

bool gatherrig_anchor_define_weighted(GatherRigSkeleton *skeleton, const char *name,
                                      const GatherRigWeight *weights, int32_t count,
                                      const float rest[16], GatherRigError *error) {
    if (count < 1 || count > GATHERRIG_ANCHOR_BONES_MAX) {
        return rig_fail(error, "an anchor needs from 1 to %d bones", GATHERRIG_ANCHOR_BONES_MAX);
    }
    float total = 0;
    for (int32_t i = 0; i < count; i++) {
        total += weights[i].weight;
        if (!(weights[i].weight > 0 && isfinite(total))) {
            return rig_fail(error, "an anchor's weights must be finite and above 0");
        }
    }
    AnchorBone bones[GATHERRIG_ANCHOR_BONES_MAX];
    for (int32_t i = 0; i < count; i++) {
        if (!check_bone(skeleton, weights[i].bone, error)) {
            return false;
        }
        mat4s inverse_bind = glms_mat4_inv(skeleton->bones[weights[i].bone].rest_model);
        bones[i] = (AnchorBone){weights[i].bone, weights[i].weight / total,
                                glms_mat4_mul(inverse_bind, mat4_load(rest))};
    }
    return add_anchor(skeleton, name, bones, count, error);
}

// The flat of a blade lies against the thigh.
static mat4s hip_offset(const ControlRig *rig, GatherHand side) {
    vec3s place = rig->offsets[sided(GATHER_BONE_LEFT_UPPER_LEG, side)];
    place = vec3_of(place.x + HIP_CLEARANCE_M * outward(side), place.y + HIP_CLEARANCE_M, place.z);
    return mat4_from_rigid(
        place, glms_quat_mul(glms_quatv(HIP_TILT_RAD, vec3_of(1, 0, 0)), quat_about_y(GLM_PI_2f)));
}

static bool find_built_in(const GatherRigSkeleton *skeleton, const char *name, AnchorBone *found) {
    GatherHand side = name[0] == 'l' ? GATHER_HAND_LEFT : GATHER_HAND_RIGHT;
    GatherBone part = humanoid_find(name);
    mat4s offset = glms_mat4_identity();
    if (strcmp(name, "leftGrip") == 0 || strcmp(name, "rightGrip") == 0) {
        part = sided(GATHER_BONE_LEFT_HAND, side);
        offset = anchor_grip(side);
    } else if (strcmp(name, "leftHip") == 0 || strcmp(name, "rightHip") == 0) {
        part = GATHER_BONE_HIPS;
        offset = hip_offset(skeleton->rig, side);
    } else if (strcmp(name, "back") == 0) {
        part = GATHER_BONE_UPPER_CHEST;
        offset = mat4_from_rigid(vec3_of(0, 0, -BACK_CLEARANCE_M), quat_about_y(GLM_PIf));
    } else if (part == GATHER_BONE_NONE) {
        return false;
    }
    *found = anchor_of_part(skeleton, part);
    found->offset = glms_mat4_mul(found->offset, offset);
    return true;
}

// On the body, or on one of the parts that it wears.
static bool evaluate(GatherRigAvatar *avatar, const Part *part, const char *name, mat4s *matrix) {
    const GatherRigSkeleton *skeleton = part ? part->skeleton : avatar->body.skeleton;
    const Anchor *defined = find_defined(skeleton, name);
    AnchorBone built_in = {0};
    if (!defined && !(skeleton->rig && find_built_in(skeleton, name, &built_in))) {
        return false;
    }
    *matrix = glms_mat4_zero();
    for (int32_t i = 0; i < (defined ? defined->bone_count : 1); i++) {
        AnchorBone own = defined ? defined->bones[i] : built_in;
        if (part) {
            own.offset = glms_mat4_mul(part->bones[own.bone].offset, own.offset);
            own.bone = part->bones[own.bone].follows;
        }
        mat4s moved = glms_mat4_mul(avatar_bone(avatar, own.bone), own.offset);
        for (int column = 0; column < 4; column++) {
            matrix->col[column] =
                glms_vec4_muladds(moved.col[column], own.weight, matrix->col[column]);
        }
    }
    return true;
}

bool gatherrig_anchor_matrix(GatherRigAvatar *avatar, const char *name, const double origin[3],
                             float matrix[16]) {
    mat4s in_model;
    bool found = evaluate(avatar, NULL, name, &in_model);
    for (size_t i = 0; i < avatar->parts.count && !found; i++) {
        const Part *part = &avatar->parts.items[i];
        size_t length = strlen(part->id);
        found = strncmp(name, part->id, length) == 0 && name[length] == '/' &&
                evaluate(avatar, part, name + length + 1, &in_model);
    }
    if (found) {
        mat4_store(avatar_to_world(avatar, origin, in_model), matrix);
    }
    return found;
}

static AnchorBinding *find_binding(GatherRigAvatar *avatar, const char *name,
                                   GatherRigAnchorCallback *callback, void *user) {
    for (size_t i = 0; i < avatar->bindings.count && callback; i++) {
        AnchorBinding *binding = &avatar->bindings.items[i];
        if (binding->callback == callback && binding->user == user &&
            strcmp(binding->name, name) == 0) {
            return binding;
        }
    }
    return NULL;
}

// While callbacks run, the bindings must keep their places.
static void remove_unbound(GatherRigAvatar *avatar) {
    if (avatar->publishing > 0) {
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < avatar->bindings.count; i++) {
        if (avatar->bindings.items[i].callback) {
            avatar->bindings.items[kept++] = avatar->bindings.items[i];
        }
    }
    avatar->bindings.count = kept;
}

bool gatherrig_anchor_bind(GatherRigAvatar *avatar, const char *name,
                           GatherRigAnchorCallback *callback, void *user, GatherRigError *error) {
    AnchorBinding binding = {.callback = callback, .user = user};
    if (!rig_copy_name(binding.name, name, "the anchor's name", error)) {
        return false;
    }
    if (!callback) {
        return rig_fail(error, "the callback is NULL");
    }
    if (find_binding(avatar, name, callback, user)) {
        return true;
    }
    if (avatar->bindings.count == RIG_BINDINGS_MAX) {
        return rig_fail(error, "an avatar can have at most %d bindings", RIG_BINDINGS_MAX);
    }
    if (!ARRAY_TRY_RESERVE(&avatar->bindings, avatar->bindings.count + 1)) {
        return rig_fail_memory(error);
    }
    avatar->bindings.items[avatar->bindings.count++] = binding;
    return true;
}

bool gatherrig_anchor_unbind(GatherRigAvatar *avatar, const char *name,
                             GatherRigAnchorCallback *callback, void *user) {
    AnchorBinding *binding = find_binding(avatar, name, callback, user);
    if (binding) {
        binding->callback = NULL;
        remove_unbound(avatar);
    }
    return binding != NULL;
}

void gatherrig_anchor_publish(GatherRigAvatar *avatar, const double origin[3]) {
    avatar->publishing++;
    size_t count = avatar->bindings.count;
    for (size_t i = 0; i < count; i++) {
        // A copy, since a callback that binds may move the array.
        AnchorBinding binding = avatar->bindings.items[i];
        if (binding.callback) {
            float matrix[16];
            bool found = gatherrig_anchor_matrix(avatar, binding.name, origin, matrix);
            binding.callback(binding.user, binding.name, found ? matrix : NULL);
        }
    }
    avatar->publishing--;
    remove_unbound(avatar);
}
