// Combines where an item hangs with how it was fitted.
#include "base/text.h"
#include "gatherrig/outfit.h"
#include "libgatherrig/attach/anchor.h"
#include "libgatherrig/avatar.h"

static mat4s without_scale(mat4s matrix) {
    return mat4_from_rigid(mat4_position(matrix), mat4_rotation(matrix));
}

// A fit, taken apart: the item's grip on its bone's anchor, and the file's scene on that grip.
typedef struct {
    mat4s grip;
    mat4s scene;
} Fit;

static Fit take_apart(const GatherRigSkeleton *skeleton, const GatherRigFitting *fitting,
                      GatherBone bone) {
    mat4s in_bone = mat4_load(fitting->scene_matrix);
    mat4s scene =
        fitting->portable
            ? mat4_load(fitting->anchor_matrix)
            : glms_mat4_mul(glms_mat4_inv(anchor_of_part(skeleton, bone).offset), in_bone);
    mat4s item = glms_mat4_mul(glms_mat4_inv(in_bone), mat4_load(fitting->relative_matrix));
    mat4s grip = without_scale(glms_mat4_mul(scene, item));
    return (Fit){grip, glms_mat4_mul(glms_mat4_inv(grip), scene)};
}

// The same grip in the other hand. The item is turned over, and not mirrored, about the axis that
// shows least: a shield's width, and anything else's thickness.
static mat4s in_other_hand(mat4s grip, const char *slot) {
    mat4s mirror = glms_scale_make(vec3_of(-1, 1, 1));
    mat4s turn_over =
        text_equal_nocase(slot, "shield") ? mirror : glms_scale_make(vec3_of(1, 1, -1));
    return glms_mat4_mul(mirror, glms_mat4_mul(grip, turn_over));
}

// Each of a fitting's matrices is within bounds, but their product need not be.
static bool store_finite(mat4s placed, float matrix[16]) {
    mat4_store(placed, matrix);
    return floats_within(matrix, 16, FLT_MAX);
}

static bool place_as_fitted(GatherRigAvatar *avatar, const GatherRigHanging *hanging,
                            GatherBone bone, Fit fit, const double origin[3], float matrix[16]) {
    if (hanging->carry == GATHERRIG_CARRY_HELD) {
        bool left = strcmp(hanging->anchor, "leftGrip") == 0;
        GatherBone hand = left ? GATHER_BONE_LEFT_HAND : GATHER_BONE_RIGHT_HAND;
        fit.grip = hand == bone ? fit.grip : in_other_hand(fit.grip, hanging->slot);
        bone = hand;
    }
    if (!gatherrig_anchor_matrix(avatar, gatherrig_humanoid_name(bone), origin, matrix)) {
        return false;
    }
    return store_finite(glms_mat4_mul(mat4_load(matrix), glms_mat4_mul(fit.grip, fit.scene)),
                        matrix);
}

bool gatherrig_hanging_matrix(GatherRigAvatar *avatar, const GatherRigHanging *hanging,
                              const GatherRigFitting *fitting, const double origin[3],
                              float matrix[16]) {
    const GatherRigSkeleton *skeleton = avatar->body.skeleton;
    bool worn = hanging->carry == GATHERRIG_CARRY_WORN;
    mat4s scene = mat4_from_scale(worn ? avatar->body.sizing.scale : 1);
    if (fitting && skeleton->figure && gatherrig_humanoid_name(fitting->bone)) {
        // A model with no metadata hangs from its slot's bone.
        GatherBone bone = fitting->version > 0 ? fitting->bone : gatherrig_slot_bone(hanging->slot);
        Fit fit = take_apart(skeleton, fitting, bone);
        bool for_a_hand = bone == GATHER_BONE_LEFT_HAND || bone == GATHER_BONE_RIGHT_HAND;
        if (worn || (hanging->carry == GATHERRIG_CARRY_HELD && !hanging->gripped && for_a_hand)) {
            return place_as_fitted(avatar, hanging, bone, fit, origin, matrix);
        }
        scene = glms_mat4_mul(mat4_from_scale(avatar->body.sizing.scale), fit.scene);
    }
    if (!gatherrig_anchor_matrix(avatar, hanging->anchor, origin, matrix)) {
        return false;
    }
    mat4s place =
        glms_mat4_mul(without_scale(mat4_load(matrix)), mat4_from_transform(&hanging->offset));
    return store_finite(glms_mat4_mul(place, scene), matrix);
}
