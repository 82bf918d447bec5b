#include "libgatherrig/avatar.h"

#include "base/humanoid.h"
#include "base/text.h"
#include "libgatherrig/check.h"

#include <assert.h>
#include <stdlib.h>

#define STRETCH_DEFAULT 2.0f

static Sizing size_for(const GatherRigSkeleton *skeleton, const GatherRigAvatarDef *def) {
    bool sized = def->player_height_m > 0;
    Sizing sizing = {.player_scale = sized ? def->player_height_m / HUMANOID_HEIGHT_M : 1,
                     .stretch_max = def->stretch_max >= 1 ? def->stretch_max : STRETCH_DEFAULT,
                     .with_ik = !def->without_ik};
    sizing.scale = sizing.player_scale;
    if (sized && !def->match_total_height && skeleton->rig) {
        float head_m = glm_max(skeleton->rig->positions[GATHER_BONE_HEAD].y, RIG_HEIGHT_MIN_M);
        sizing.scale *= standard_joint_height(GATHER_BONE_HEAD) / head_m;
    }
    return sizing;
}

static void rest(AvatarBody *body) {
    for (int32_t i = 0; i < body->skeleton->count; i++) {
        body->locals[i] = body->skeleton->bones[i].rest;
    }
    body->animated = false;
}

static void body_free(AvatarBody *body) {
    free(body->locals);
    free(body->matrices);
}

static bool body_make(AvatarBody *body, const GatherRigSkeleton *skeleton,
                      const GatherRigAvatarDef *def, GatherRigError *error) {
    *body = (AvatarBody){.skeleton = skeleton,
                         .sizing = size_for(skeleton, def),
                         .allow_partial_skin = def->allow_partial_skin,
                         .body_hidden = def->body_hidden,
                         .locals = rig_allocate(skeleton->count, sizeof *body->locals, error),
                         .matrices = rig_allocate(skeleton->count, sizeof *body->matrices, error)};
    if (!body->locals || !body->matrices) {
        return false;
    }
    rest(body);
    return rig_check_height(def->player_height_m, error);
}

static bool is_skinned(const GatherRigAvatar *avatar, int32_t bone) {
    bool skinned = !avatar->body.body_hidden && avatar->body.skeleton->bones[bone].skinned;
    for (size_t i = 0; i < avatar->parts.count && !skinned; i++) {
        skinned = part_skins(&avatar->parts.items[i], bone);
    }
    return skinned;
}

// Works out again whether the skins cover the body. A skin that lacks the ends of a limb is warped
// when the limb turns without them.
static void avatar_check_skins(GatherRigAvatar *avatar) {
    AvatarBody *body = &avatar->body;
    const ControlRig *rig = body->skeleton->rig;
    bool rigid = !body->body_hidden;
    for (int32_t i = 0; i < body->skeleton->count; i++) {
        rigid &= !body->skeleton->bones[i].skinned;
    }
    body->unskinned = NO_BONE;
    for (int i = 0; rig && !rigid && !body->allow_partial_skin && i < rig->drive_count; i++) {
        int joint = rig->drives[i].joint;
        bool detail = (joint >= GATHER_BONE_LEFT_TOES && joint < GATHER_BONE_LEFT_EYE) ||
                      joint >= GATHER_BONE_COUNT;
        if (detail && !is_skinned(avatar, rig->drives[i].bone)) {
            body->unskinned = rig->drives[i].bone;
            return;
        }
    }
}

// Fits every part to the new skeleton, or leaves them all as they are.
static bool refit_parts(GatherRigAvatar *avatar, const GatherRigSkeleton *skeleton,
                        GatherRigError *error) {
    PartBone *fits[RIG_PARTS_MAX] = {NULL};
    bool fitted = true;
    for (size_t i = 0; i < avatar->parts.count && fitted; i++) {
        fits[i] = part_fit(&avatar->parts.items[i], skeleton, error);
        fitted = fits[i] != NULL;
    }
    for (size_t i = 0; i < avatar->parts.count; i++) {
        Part *part = &avatar->parts.items[i];
        free(fitted ? part->bones : fits[i]);
        part->bones = fitted ? fits[i] : part->bones;
    }
    return fitted;
}

bool gatherrig_avatar_swap(GatherRigAvatar *avatar, const GatherRigSkeleton *skeleton,
                           const GatherRigAvatarDef *def, GatherRigError *error) {
    if (def && !RIG_CHECK_SIZE(GatherRigAvatarDef, def, error)) {
        return false;
    }
    AvatarBody body;
    if (!body_make(&body, skeleton, def ? def : &(GatherRigAvatarDef){0}, error) ||
        !refit_parts(avatar, skeleton, error)) {
        body_free(&body);
        return false;
    }
    body_free(&avatar->body);
    avatar->body = body;
    avatar_check_skins(avatar);
    return true;
}

GatherRigAvatar *gatherrig_avatar_create(const GatherRigSkeleton *skeleton,
                                         const GatherRigAvatarDef *def, GatherRigError *error) {
    GatherRigAvatar *avatar = rig_allocate(1, sizeof *avatar, error);
    if (avatar && !gatherrig_avatar_swap(avatar, skeleton, def, error)) {
        free(avatar);
        return NULL;
    }
    return avatar;
}

void gatherrig_avatar_destroy(GatherRigAvatar *avatar) {
    if (!avatar) {
        return;
    }
    for (size_t i = 0; i < avatar->parts.count; i++) {
        part_free(&avatar->parts.items[i]);
    }
    free(avatar->parts.items);
    free(avatar->bindings.items);
    body_free(&avatar->body);
    free(avatar);
}

static bool refuse_partial_skin(const GatherRigAvatar *avatar, GatherRigError *error) {
    char worn[sizeof error->message] = "";
    for (size_t i = 0; i < avatar->parts.count; i++) {
        size_t used = strlen(worn);
        text_format(worn + used, sizeof worn - used, "%s%s", i > 0 ? ", " : "",
                    avatar->parts.items[i].id);
    }
    return rig_fail(error, "partial skin: no skin has the bone \"%s\"; worn: [%s]",
                    avatar->body.skeleton->bones[avatar->body.unskinned].name, worn);
}

static bool is_sound(const GatherBodyPose *pose) {
    // Anything that is not finite spoils the sum.
    vec4 squares = {0};
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        versors rotation = quat_load(pose->rotations[part]);
        glm_vec4_muladd(rotation.raw, rotation.raw, squares);
    }
    return floats_within(squares, 4, RIG_NUMBER_MAX) &&
           floats_within(pose->hips, 3, RIG_REACH_MAX_M) &&
           floats_within(pose->head, 3, RIG_REACH_MAX_M) &&
           floats_within((const float *)pose->hands, GATHER_HAND_COUNT * 3, RIG_REACH_MAX_M);
}

bool gatherrig_avatar_pose(GatherRigAvatar *avatar, const GatherBodyPose *pose,
                           GatherRigError *error) {
    AvatarBody *body = &avatar->body;
    if (!RIG_CHECK_SIZE(GatherBodyPose, pose, error)) {
        return false;
    }
    if (!body->skeleton->rig) {
        return skeleton_fail_unposable(body->skeleton, error);
    }
    if (body->unskinned != NO_BONE) {
        return refuse_partial_skin(avatar, error);
    }
    if (!is_sound(pose)) {
        return rig_fail(error,
                        "the pose has a number that is not finite, or a joint over %g m away",
                        RIG_REACH_MAX_M);
    }
    if (body->animated) {
        rest(body);
    }
    retarget(body->skeleton->rig, &body->sizing, pose, body->locals);
    body->matrices_current = false;
    return true;
}

void gatherrig_avatar_set_locals(GatherRigAvatar *avatar, const GatherRigLocal *locals) {
    AvatarBody *body = &avatar->body;
    if (locals) {
        memmove(body->locals, locals, body->skeleton->count * sizeof *locals);
        body->animated = true;
    } else {
        rest(body);
    }
    body->matrices_current = false;
}

const GatherRigLocal *gatherrig_avatar_locals(const GatherRigAvatar *avatar) {
    return avatar->body.locals;
}

void gatherrig_avatar_place(GatherRigAvatar *avatar, const double position[3], float yaw) {
    memcpy(avatar->position, position, sizeof avatar->position);
    avatar->yaw = yaw;
}

mat4s avatar_bone(GatherRigAvatar *avatar, int32_t bone) {
    AvatarBody *body = &avatar->body;
    assert(bone >= 0 && bone < body->skeleton->count);
    if (!body->matrices_current) {
        skeleton_evaluate(body->skeleton, body->locals, body->skeleton->file_to_model,
                          body->matrices);
        body->matrices_current = true;
    }
    return body->matrices[bone];
}

mat4s avatar_to_world(const GatherRigAvatar *avatar, const double origin[3], mat4s in_model) {
    vec3s position;
    for (int axis = 0; axis < 3; axis++) {
        position.raw[axis] = (float)(avatar->position[axis] - (origin ? origin[axis] : 0));
    }
    mat4s root = mat4_from_rigid(position, quat_about_y(avatar->yaw));
    return glms_mat4_mul(glms_scale_uni(root, avatar->body.sizing.scale), in_model);
}

void gatherrig_avatar_scene_matrix(const GatherRigAvatar *avatar, const double origin[3],
                                   float matrix[16]) {
    mat4_store(avatar_to_world(avatar, origin, avatar->body.skeleton->file_to_model), matrix);
}

bool gatherrig_avatar_bone_matrix(GatherRigAvatar *avatar, int32_t bone, const double origin[3],
                                  float matrix[16]) {
    if (bone < 0 || bone >= avatar->body.skeleton->count) {
        return false;
    }
    mat4_store(avatar_to_world(avatar, origin, avatar_bone(avatar, bone)), matrix);
    return true;
}

static Part *find_part(const GatherRigAvatar *avatar, const char *id) {
    for (size_t i = 0; i < avatar->parts.count && id; i++) {
        if (strcmp(avatar->parts.items[i].id, id) == 0) {
            return &avatar->parts.items[i];
        }
    }
    return NULL;
}

static bool is_in_slot(const Part *part, const char *slot) {
    return !slot || text_equal_nocase(part->slot, slot);
}

static void take_off(GatherRigAvatar *avatar, Part *part) {
    part_free(part);
    const Part *last = &avatar->parts.items[--avatar->parts.count];
    memmove(part, part + 1, (size_t)(last - part) * sizeof *part);
}

bool gatherrig_part_wear(GatherRigAvatar *avatar, const GatherRigPartDef *def,
                         GatherRigError *error) {
    if (!RIG_CHECK_SIZE(GatherRigPartDef, def, error)) {
        return false;
    }
    if (avatar->parts.count == RIG_PARTS_MAX && !find_part(avatar, def->id)) {
        return rig_fail(error, "an avatar can wear at most %d parts", RIG_PARTS_MAX);
    }
    Part part;
    if (!part_make(&part, def, avatar->body.skeleton, error) ||
        !(ARRAY_TRY_RESERVE(&avatar->parts, avatar->parts.count + 1) || rig_fail_memory(error))) {
        part_free(&part);
        return false;
    }
    gatherrig_part_remove(avatar, part.id);
    avatar->parts.items[avatar->parts.count++] = part;
    avatar_check_skins(avatar);
    return true;
}

bool gatherrig_part_toggle(GatherRigAvatar *avatar, const GatherRigPartDef *def,
                           GatherRigError *error) {
    return RIG_CHECK_SIZE(GatherRigPartDef, def, error) &&
           (gatherrig_part_remove(avatar, def->id) || gatherrig_part_wear(avatar, def, error));
}

bool gatherrig_part_remove(GatherRigAvatar *avatar, const char *id) {
    Part *part = find_part(avatar, id);
    if (part) {
        take_off(avatar, part);
        avatar_check_skins(avatar);
    }
    return part != NULL;
}

void gatherrig_part_remove_all(GatherRigAvatar *avatar, const char *slot) {
    for (size_t i = avatar->parts.count; i-- > 0;) {
        if (is_in_slot(&avatar->parts.items[i], slot)) {
            take_off(avatar, &avatar->parts.items[i]);
        }
    }
    avatar_check_skins(avatar);
}

const char *gatherrig_part_id(const GatherRigAvatar *avatar, const char *slot, int32_t index) {
    for (size_t i = 0; i < avatar->parts.count && index >= 0; i++) {
        if (is_in_slot(&avatar->parts.items[i], slot) && index-- == 0) {
            return avatar->parts.items[i].id;
        }
    }
    return NULL;
}

bool gatherrig_part_bone_matrix(GatherRigAvatar *avatar, const char *id, int32_t bone,
                                const double origin[3], float matrix[16]) {
    const Part *part = find_part(avatar, id);
    if (!part || bone < 0 || bone >= part->skeleton->count) {
        return false;
    }
    mat4s in_model =
        glms_mat4_mul(avatar_bone(avatar, part->bones[bone].follows), part->bones[bone].offset);
    mat4_store(avatar_to_world(avatar, origin, in_model), matrix);
    return true;
}
