#include "libgatherrig/avatar.h"

#include "base/humanoid.h"
#include "base/text.h"
#include "libgatherrig/fail.h"

#include <stdlib.h>

#define STRETCH_DEFAULT 2.0f

static Sizing size_for(const GatherRigSkeleton *skeleton, const GatherRigAvatarDef *def) {
    bool sized = def->player_height_m > 0;
    Sizing sizing = {.player_scale = sized ? def->player_height_m / HUMANOID_HEIGHT_M : 1,
                     .stretch_max = def->stretch_max >= 1 ? def->stretch_max : STRETCH_DEFAULT,
                     .with_ik = !def->without_ik};
    sizing.scale = sizing.player_scale;
    if (sized && !def->match_total_height && skeleton->figure) {
        float head_m = glm_max(skeleton->figure->positions[GATHER_BONE_HEAD].y, RIG_HEIGHT_MIN_M);
        sizing.scale *= figure_standard_height(GATHER_BONE_HEAD) / head_m;
    }
    return sizing;
}

static void rest(Body *body) {
    for (int32_t i = 0; i < body->skeleton->count; i++) {
        body->locals[i] = body->skeleton->bones[i].rest;
    }
    body->animated = false;
}

static void body_free(Body *body) {
    free(body->locals);
    free(body->matrices);
}

static bool body_make(Body *body, const GatherRigSkeleton *skeleton, const GatherRigAvatarDef *def,
                      GatherRigError *error) {
    *body = (Body){.skeleton = skeleton,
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
    Body body;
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

static bool is_skinned(const GatherRigAvatar *avatar, int32_t bone) {
    bool skinned = !avatar->body.body_hidden && avatar->body.skeleton->bones[bone].skinned;
    for (size_t i = 0; i < avatar->parts.count && !skinned; i++) {
        skinned = part_skins(&avatar->parts.items[i], bone);
    }
    return skinned;
}

// A skin that lacks the ends of a limb is warped when the limb turns without them.
void avatar_check_skins(GatherRigAvatar *avatar) {
    Body *body = &avatar->body;
    const Figure *figure = body->skeleton->figure;
    bool rigid = !body->body_hidden;
    for (int32_t i = 0; i < body->skeleton->count; i++) {
        rigid &= !body->skeleton->bones[i].skinned;
    }
    body->unskinned = NO_BONE;
    for (int i = 0; figure && !rigid && !body->allow_partial_skin && i < figure->drive_count; i++) {
        int joint = figure->drives[i].joint;
        bool detail = (joint >= GATHER_BONE_LEFT_TOES && joint < GATHER_BONE_LEFT_EYE) ||
                      joint >= GATHER_BONE_COUNT;
        if (detail && !is_skinned(avatar, figure->drives[i].bone)) {
            body->unskinned = figure->drives[i].bone;
            return;
        }
    }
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
    Body *body = &avatar->body;
    if (!body->skeleton->figure) {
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
    retarget(body->skeleton->figure, &body->sizing, pose, body->locals);
    body->matrices_current = false;
    return true;
}

void gatherrig_avatar_set_locals(GatherRigAvatar *avatar, const GatherRigLocal *locals) {
    Body *body = &avatar->body;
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
    Body *body = &avatar->body;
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
