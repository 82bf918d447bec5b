#include "gatherrig/commands.h"

#include "base/humanoid.h"
#include "base/memory.h"
#include "base/number.h"
#include "gatherrig/io.h"
#include "libgatherrig/attach/equipment_slots.h"
#include "libgatherrig/check.h"
#include "libgatherrig/skeleton/table.h"
#include "platform/file.h"
#include "platform/lines.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define TIME_MAX_S INT64_C(253402300799) // the end of the year 9999

#define POSITION 12 // where a matrix has its translation

static const struct {
    const char *word;
    const char *title;
} FORMATS[] = {
    [GATHERRIG_FORMAT_STANDARD] = {"standard", "the standard humanoid"},
    [GATHERRIG_FORMAT_VRM0] = {"vrm0", "VRM 0.x"},
    [GATHERRIG_FORMAT_VRM1] = {"vrm1", "VRM 1.0"},
    [GATHERRIG_FORMAT_GLTF] = {"gltf", "glTF"},
    [GATHERRIG_FORMAT_BVH] = {"bvh", "BVH"},
    [GATHERRIG_FORMAT_TSV] = {"tsv", "a table of bones"},
};

typedef struct {
    const GatherRigSkeleton *skeleton;
    GatherRigSkeletonInfo info;
    GatherRigFitting fitting;
    const char *slot; // as the file's name suggests
    const char *cosmetic_slot;
    GatherRigError unmeasured; // why its height is unknown, or empty
} Inspection;

static cJSON *fitting_json(const GatherRigFitting *fitting) {
    if (fitting->version == 0) {
        return cJSON_CreateNull();
    }
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "version", fitting->version);
    output_add_text(json, "vrmBoneName", gatherrig_humanoid_name(fitting->bone));
    output_add_text(json, "originalSlot", fitting->slot);
    output_add_text(json, "weaponType", fitting->weapon_type);
    output_add_text(json, "avatarId", fitting->avatar_id);
    cJSON_AddItemToObject(json, "avatarHeight", output_number(fitting->avatar_height_m));
    output_add_floats(json, "relativeMatrix", fitting->relative_matrix, 16);
    output_add_floats(json, "sceneMatrix", fitting->scene_matrix, 16);
    cJSON_AddBoolToObject(json, "portable", fitting->portable);
    return json;
}

static cJSON *bone_json(const Inspection *report, int32_t index) {
    GatherRigBone bone = output_bone(report->skeleton, index);
    cJSON *json = cJSON_CreateObject();
    output_add_text(json, "name", bone.name);
    output_add_text(json, "parent",
                    bone.parent < 0 ? NULL : output_bone(report->skeleton, bone.parent).name);
    output_add_text(json, "humanoid", gatherrig_humanoid_name(bone.humanoid));
    if (bone.node >= 0) {
        cJSON_AddNumberToObject(json, "node", bone.node);
        cJSON_AddBoolToObject(json, "skinned", bone.skinned);
    }
    if (report->info.format != GATHERRIG_FORMAT_TSV) {
        output_add_floats(json, "position", bone.position, 3);
    }
    return json;
}

static void print_inspection_json(const Inspection *report) {
    const GatherRigSkeletonInfo *info = &report->info;
    cJSON *json = cJSON_CreateObject();
    output_add_text(json, "format", FORMATS[info->format].word);
    const char *unmeasured = report->unmeasured.message;
    float file_height = unmeasured[0] ? NAN : info->file_height;
    cJSON_AddItemToObject(json, "fileHeight", output_number(file_height));
    cJSON_AddItemToObject(json, "scale", output_number(info->scale));
    cJSON_AddItemToObject(json, "height", output_number(file_height * info->scale));
    output_add_text(json, "unmeasured", unmeasured[0] ? unmeasured : NULL);
    output_add_floats(json, "fileToModel", info->file_to_model, 16);
    output_add_text(json, "suggestedSlot", report->slot);
    output_add_text(json, "suggestedCosmeticSlot", report->cosmetic_slot);
    cJSON_AddItemToObject(json, "fitting", fitting_json(&report->fitting));
    cJSON *humanoid = cJSON_AddObjectToObject(json, "humanoid");
    cJSON *missing = cJSON_AddArrayToObject(json, "missing");
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        int32_t bone = gatherrig_skeleton_humanoid(report->skeleton, part);
        if (bone >= 0) {
            output_add_text(humanoid, humanoid_bone(part)->name,
                            output_bone(report->skeleton, bone).name);
        } else if (humanoid_bone(part)->required) {
            cJSON_AddItemToArray(missing, cJSON_CreateString(humanoid_bone(part)->name));
        }
    }
    cJSON *bones = cJSON_AddArrayToObject(json, "bones");
    for (int32_t i = 0; i < info->bone_count; i++) {
        cJSON_AddItemToArray(bones, bone_json(report, i));
    }
    lines_print_json(json);
}

static void print_tree(const Inspection *report, int32_t parent, int depth) {
    for (int32_t i = 0; i < report->info.bone_count; i++) {
        GatherRigBone bone = output_bone(report->skeleton, i);
        if (bone.parent == parent) {
            const char *part = gatherrig_humanoid_name(bone.humanoid);
            printf("%-24s %*s%s\n", part ? part : "", depth, "", output_escape(bone.name).text);
            print_tree(report, i, depth + 1);
        }
    }
}

static void print_inspection(const Inspection *report) {
    const GatherRigSkeletonInfo *info = &report->info;
    int parts = 0;
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        parts += gatherrig_skeleton_humanoid(report->skeleton, part) >= 0;
    }
    printf("format    %s\n", FORMATS[info->format].title);
    printf("bones     %d, of which %d are the humanoid's\n", info->bone_count, parts);
    if (parts > 0 && info->missing != GATHER_BONE_NONE) {
        printf("missing   %s, which a humanoid must have\n",
               gatherrig_humanoid_name(info->missing));
    }
    if (report->unmeasured.message[0]) {
        printf("height    unknown: %s\n", output_escape(report->unmeasured.message).text);
    } else if (info->file_height > 0) {
        printf("height    %.3f m: %.4g in the file, scaled by %.4g\n",
               info->file_height * info->scale, info->file_height, info->scale);
    }
    if (report->fitting.version > 0) {
        printf("fitting   version %d, on %s, for the slot \"%s\"\n", report->fitting.version,
               gatherrig_humanoid_name(report->fitting.bone),
               output_escape(report->fitting.slot).text);
    } else if (report->slot || report->cosmetic_slot) {
        printf("slot      %s, by its name\n", report->slot ? report->slot : report->cosmetic_slot);
    }
    printf("\n");
    print_tree(report, -1, 0);
}

bool command_inspect(const RigOptions *options, Error *error) {
    const char *path = options->files[0];
    GatherRigSkeleton *skeleton = input_skeleton(path, error);
    if (!skeleton) {
        return false;
    }
    char stem[GATHERRIG_NAME_SIZE];
    input_stem(path, stem);
    Inspection report = {.skeleton = skeleton,
                         .info.size = sizeof report.info,
                         .fitting.size = sizeof report.fitting,
                         .slot = gatherrig_slot_from_name(stem),
                         .cosmetic_slot = gatherrig_cosmetic_slot_from_name(stem)};
    gatherrig_skeleton_info(skeleton, &report.info);
    gatherrig_skeleton_measured(skeleton, &report.unmeasured);
    bool read =
        report.info.format != GATHERRIG_FORMAT_GLTF || input_fitting(path, &report.fitting, error);
    if (read) {
        (options->json ? print_inspection_json : print_inspection)(&report);
    }
    gatherrig_skeleton_destroy(skeleton);
    return read;
}

typedef struct {
    GatherRigSkeleton *source;
    GatherRigSkeleton *target;
    int32_t count;
    char *custom_text;
    ARRAY(GatherRigMapping) custom; // points into the text
    GatherRigMatch *matches;
} BoneMap;

static bool read_custom(BoneMap *mapping, const char *path, Error *error) {
    Buffer bytes = {0};
    GatherRigError cause;
    if (input_read(path, &bytes, error)) {
        mapping->custom_text = rig_read_text(bytes.data, bytes.size, &cause);
        if (!mapping->custom_text) {
            input_fail(path, &cause, error);
        }
    }
    buffer_free(&bytes);
    if (!mapping->custom_text) {
        return false;
    }
    TableReader table;
    if (!table_open(&table, mapping->custom_text, "bone", "target")) {
        return error_set(error, "%s: a custom map needs the columns \"bone\" and \"target\"", path);
    }
    const char *cells[2];
    while (table_next(&table, cells)) {
        if (table.open_quote) {
            return error_set(error, "%s: line %d: a quote is not closed", path, table.line);
        }
        ARRAY_PUSH(&mapping->custom, (GatherRigMapping){cells[0], cells[1]});
    }
    return true;
}

static const char *target_name(const BoneMap *mapping, int32_t bone) {
    int32_t target = mapping->matches[bone].target;
    return target < 0 ? NULL : output_bone(mapping->target, target).name;
}

static void print_map_json(const BoneMap *mapping) {
    cJSON *rows = cJSON_CreateArray();
    for (int32_t i = 0; i < mapping->count; i++) {
        cJSON *row = cJSON_CreateObject();
        output_add_text(row, "bone", output_bone(mapping->source, i).name);
        output_add_text(row, "target", target_name(mapping, i));
        output_add_text(row, "pass", gatherrig_pass_name(mapping->matches[i].pass));
        cJSON_AddItemToArray(rows, row);
    }
    lines_print_json(rows);
}

// As a table, it is also a custom map to edit.
static void print_map(const BoneMap *mapping, bool as_table) {
    if (as_table) {
        printf("bone\ttarget\tpass\n");
    }
    int matched = 0;
    for (int32_t i = 0; i < mapping->count; i++) {
        const char *target = target_name(mapping, i);
        printf(as_table ? "%s\t%s\t%s\n" : "%-34s %-34s %s\n",
               output_escape(output_bone(mapping->source, i).name).text,
               output_escape(target ? target : "-").text,
               gatherrig_pass_name(mapping->matches[i].pass));
        matched += target != NULL;
    }
    if (!as_table) {
        printf("\n%d of %d bones have a target.\n", matched, mapping->count);
    }
}

static bool map_bones(BoneMap *mapping, const RigOptions *options, Error *error) {
    mapping->source = input_skeleton(options->files[0], error);
    mapping->target = mapping->source ? input_skeleton(options->files[1], error) : NULL;
    if (!mapping->target || (options->custom && !read_custom(mapping, options->custom, error))) {
        return false;
    }
    GatherRigSkeletonInfo info = {.size = sizeof info};
    gatherrig_skeleton_info(mapping->source, &info);
    mapping->count = info.bone_count;
    mapping->matches = memory_alloc(info.bone_count, sizeof *mapping->matches);
    GatherRigMatchDef def = {.size = sizeof def,
                             .mismatch = options->mismatch,
                             .custom = mapping->custom.items,
                             .custom_count = (int32_t)mapping->custom.count};
    GatherRigError cause;
    if (!gatherrig_match(mapping->source, mapping->target, &def, mapping->matches, &cause)) {
        return input_fail(options->custom ? options->custom : options->files[0], &cause, error);
    }
    if (options->json) {
        print_map_json(mapping);
    } else {
        print_map(mapping, options->populate);
    }
    return true;
}

bool command_map(const RigOptions *options, Error *error) {
    BoneMap mapping = {0};
    bool done = map_bones(&mapping, options, error);
    gatherrig_skeleton_destroy(mapping.source);
    gatherrig_skeleton_destroy(mapping.target);
    free(mapping.custom_text);
    free(mapping.custom.items);
    free(mapping.matches);
    return done;
}

// SOURCE_DATE_EPOCH makes a build of assets reproducible.
static void format_now(char *text, size_t size) {
    const char *fixed = getenv("SOURCE_DATE_EPOCH");
    int64_t seconds;
    time_t now =
        fixed && number_parse_integer(fixed, 0, TIME_MAX_S, &seconds) ? seconds : time(NULL);
    struct tm parts;
    strftime(text, size, "%Y-%m-%dT%H:%M:%S.000Z", gmtime_r(&now, &parts));
}

static bool write_fitted(const RigOptions *options, const GatherRigSkeleton *avatar,
                         const GatherRigFitDef *def, Error *error) {
    Buffer item = {0};
    bool written = input_read(options->files[0], &item, error);
    if (written) {
        GatherRigError cause;
        size_t size;
        void *file = gatherrig_fitting_write(item.data, item.size, avatar, def, &size, &cause);
        written = file ? file_write(options->output, file, size, 0644, error)
                       : input_fail(options->files[0], &cause, error);
        gatherrig_fitting_free(file);
    }
    buffer_free(&item);
    return written;
}

static void print_fit(const RigOptions *options, const GatherRigFitting *fitting) {
    const char *bone = gatherrig_humanoid_name(fitting->bone);
    if (!equipment_slot_is_known(fitting->slot)) {
        fprintf(stderr, "gatherrig: the slot \"%s\" is unknown, so the item goes on %s\n",
                output_escape(fitting->slot).text, bone);
    }
    if (options->json) {
        cJSON *json = cJSON_CreateObject();
        output_add_text(json, "vrmBoneName", bone);
        output_add_text(json, "originalSlot", fitting->slot);
        output_add_floats(json, "relativeMatrix", fitting->relative_matrix, 16);
        lines_print_json(json);
    } else {
        printf("%s: fitted to %s, for the slot \"%s\"\n", output_escape(options->output).text, bone,
               output_escape(fitting->slot).text);
    }
}

bool command_fit(const RigOptions *options, Error *error) {
    char avatar_id[GATHERRIG_NAME_SIZE];
    char now[32];
    input_stem(options->avatar, avatar_id);
    format_now(now, sizeof now);
    GatherRigFitDef def = options->fit;
    def.avatar_id = avatar_id;
    def.exported_at = now;

    GatherRigSkeleton *avatar = input_skeleton(options->avatar, error);
    GatherRigFitting fitting = {.size = sizeof fitting};
    GatherRigError cause;
    bool fitted = avatar &&
                  (gatherrig_fitting_make(avatar, &def, &fitting, &cause) ||
                   error_set(error, "cannot fit to %s: %s", options->avatar, cause.message)) &&
                  write_fitted(options, avatar, &def, error);
    if (fitted) {
        print_fit(options, &fitting);
    }
    gatherrig_skeleton_destroy(avatar);
    return fitted;
}

typedef struct {
    GatherRigSkeleton *skeleton;
    GatherRigClip *clip;
    GatherRigAvatar *avatar;
    GatherBodyPose pose;
    float item[16];
} PosedAvatar;

static bool read_clip(PosedAvatar *scene, const RigOptions *options, Error *error) {
    Buffer bytes = {0};
    if (input_read(options->files[1], &bytes, error)) {
        GatherRigError cause;
        scene->clip = gatherrig_clip_read(bytes.data, bytes.size,
                                          options->avatar_def.player_height_m, &cause);
        if (!scene->clip) {
            input_fail(options->files[1], &cause, error);
        }
    }
    buffer_free(&bytes);
    return scene->clip != NULL;
}

static bool place_item(PosedAvatar *scene, const char *path, Error *error) {
    GatherRigFitting fitting = {.size = sizeof fitting};
    if (!input_fitting(path, &fitting, error)) {
        return false;
    }
    GatherRigHanging hanging = {.slot = fitting.slot, .carry = GATHERRIG_CARRY_WORN};
    return gatherrig_hanging_matrix(scene->avatar, &hanging, &fitting, NULL, scene->item) ||
           error_set(error, "%s: its fitting gives no finite place on this avatar", path);
}

static bool pose_avatar(PosedAvatar *scene, const RigOptions *options, Error *error) {
    scene->skeleton = input_skeleton(options->files[0], error);
    if (!scene->skeleton || !read_clip(scene, options, error)) {
        return false;
    }
    gatherrig_clip_sample(scene->clip, options->time_s, &scene->pose, NULL);
    GatherRigError cause;
    scene->avatar = gatherrig_avatar_create(scene->skeleton, &options->avatar_def, &cause);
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

static void print_pose_json(const PosedAvatar *scene, bool with_item) {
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
    lines_print_json(json);
}

static void print_place(const char *name, const float matrix[16]) {
    const float *at = &matrix[POSITION];
    printf("%-24s %7.3f %7.3f %7.3f\n", name, at[0], at[1], at[2]);
}

static void print_pose(const PosedAvatar *scene, bool with_item) {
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

bool command_pose(const RigOptions *options, Error *error) {
    PosedAvatar scene = {.pose.size = sizeof scene.pose};
    bool built = pose_avatar(&scene, options, error);
    if (built) {
        (options->json ? print_pose_json : print_pose)(&scene, options->item != NULL);
    }
    gatherrig_avatar_destroy(scene.avatar);
    gatherrig_clip_destroy(scene.clip);
    gatherrig_skeleton_destroy(scene.skeleton);
    return built;
}
