// gatherrig pose: one moment of a clip on an avatar, as numbers to hold an engine against.
#include "gatherrig/commands.h"
#include "gatherrig/input.h"
#include "gatherrig/output.h"
#include "platform/json_output.h"

#include <stdio.h>

#define POSITION 12 // where a matrix has its translation

typedef struct {
    GatherRigSkeleton *skeleton;
    GatherRigClip *clip;
    GatherRigAvatar *avatar;
    GatherBodyPose pose;
    float item[16];
} Scene;

static bool read_clip(Scene *scene, const Options *options, Error *error) {
    Buffer bytes = {0};
    if (input_read(options->files[1], &bytes, error)) {
        GatherRigError cause;
        scene->clip =
            gatherrig_clip_read(bytes.data, bytes.size, options->figure.player_height_m, &cause);
        if (!scene->clip) {
            input_fail(options->files[1], &cause, error);
        }
    }
    buffer_free(&bytes);
    return scene->clip != NULL;
}

static bool place_item(Scene *scene, const char *path, Error *error) {
    GatherRigFitting fitting = {.size = sizeof fitting};
    if (!input_fitting(path, &fitting, error)) {
        return false;
    }
    GatherRigHanging hanging = {.slot = fitting.slot, .carry = GATHERRIG_CARRY_WORN};
    return gatherrig_hanging_matrix(scene->avatar, &hanging, &fitting, NULL, scene->item);
}

static bool build(Scene *scene, const Options *options, Error *error) {
    scene->skeleton = input_skeleton(options->files[0], error);
    if (!scene->skeleton || !read_clip(scene, options, error)) {
        return false;
    }
    gatherrig_clip_sample(scene->clip, options->time_s, &scene->pose, NULL);
    GatherRigError cause;
    scene->avatar = gatherrig_avatar_create(scene->skeleton, &options->figure, &cause);
    if (!scene->avatar || !gatherrig_avatar_pose(scene->avatar, &scene->pose, &cause)) {
        return input_fail(options->files[0], &cause, error);
    }
    return !options->item || place_item(scene, options->item, error);
}

static cJSON *pose_json(const GatherBodyPose *pose) {
    cJSON *json = cJSON_CreateObject();
    output_add_floats(json, "hips", pose->hips, 3);
    output_add_floats(json, "head", pose->head, 3);
    output_add_floats(json, "leftHand", pose->hands[GATHER_HAND_LEFT], 3);
    output_add_floats(json, "rightHand", pose->hands[GATHER_HAND_RIGHT], 3);
    cJSON *rotations = cJSON_AddObjectToObject(json, "rotations");
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        output_add_floats(rotations, gatherrig_humanoid_name(part), pose->rotations[part], 4);
    }
    return json;
}

static void print_json(const Scene *scene, bool with_item) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddItemToObject(json, "pose", pose_json(&scene->pose));
    float matrix[16];
    gatherrig_avatar_scene_matrix(scene->avatar, NULL, matrix);
    output_add_floats(json, "sceneMatrix", matrix, 16);
    if (with_item) {
        output_add_floats(json, "itemMatrix", scene->item, 16);
    }
    cJSON *bones = cJSON_AddArrayToObject(json, "bones");
    for (int32_t i = 0; gatherrig_avatar_bone_matrix(scene->avatar, i, NULL, matrix); i++) {
        GatherRigBone bone = output_bone(scene->skeleton, i);
        const GatherRigLocal *local = &gatherrig_avatar_locals(scene->avatar)[i];
        cJSON *row = cJSON_CreateObject();
        output_add_text(row, "name", bone.name);
        output_add_text(row, "humanoid", gatherrig_humanoid_name(bone.humanoid));
        cJSON_AddNumberToObject(row, "node", bone.node);
        output_add_floats(row, "translation", local->position, 3);
        output_add_floats(row, "rotation", local->rotation, 4);
        output_add_floats(row, "position", &matrix[POSITION], 3);
        cJSON_AddItemToArray(bones, row);
    }
    json_output(json);
}

static void print_place(const char *name, const float matrix[16]) {
    const float *at = &matrix[POSITION];
    printf("%-24s %7.3f %7.3f %7.3f\n", name, at[0], at[1], at[2]);
}

static void print_text(const Scene *scene, bool with_item) {
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        float matrix[16];
        int32_t bone = gatherrig_skeleton_humanoid(scene->skeleton, part);
        if (gatherrig_avatar_bone_matrix(scene->avatar, bone, NULL, matrix)) {
            print_place(gatherrig_humanoid_name(part), matrix);
        }
    }
    if (with_item) {
        print_place("item", scene->item);
    }
}

bool command_pose(const Options *options, Error *error) {
    Scene scene = {0};
    bool built = build(&scene, options, error);
    if (built) {
        (options->json ? print_json : print_text)(&scene, options->item != NULL);
    }
    gatherrig_avatar_destroy(scene.avatar);
    gatherrig_clip_destroy(scene.clip);
    gatherrig_skeleton_destroy(scene.skeleton);
    return built;
}
