// gatherrig inspect: what a skeleton or an item is.
#include "base/humanoid.h"
#include "gatherrig/commands.h"
#include "gatherrig/input.h"
#include "gatherrig/output.h"
#include "platform/json_output.h"

#include <stdio.h>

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
} Report;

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

static cJSON *bone_json(const Report *report, int32_t index) {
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

static void print_json(const Report *report) {
    const GatherRigSkeletonInfo *info = &report->info;
    cJSON *json = cJSON_CreateObject();
    output_add_text(json, "format", FORMATS[info->format].word);
    cJSON_AddItemToObject(json, "fileHeight", output_number(info->file_height));
    cJSON_AddItemToObject(json, "scale", output_number(info->scale));
    cJSON_AddItemToObject(json, "height", output_number(info->file_height * info->scale));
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
    json_output(json);
}

static void print_tree(const Report *report, int32_t parent, int depth) {
    for (int32_t i = 0; i < report->info.bone_count; i++) {
        GatherRigBone bone = output_bone(report->skeleton, i);
        if (bone.parent == parent) {
            const char *part = gatherrig_humanoid_name(bone.humanoid);
            printf("%-24s %*s%s\n", part ? part : "", depth, "", output_shown(bone.name).text);
            print_tree(report, i, depth + 1);
        }
    }
}

static void print_text(const Report *report) {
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
    if (info->file_height > 0) {
        printf("height    %.3f m: %.4g in the file, scaled by %.4g\n",
               info->file_height * info->scale, info->file_height, info->scale);
    }
    if (report->fitting.version > 0) {
        printf("fitting   version %d, on %s, for the slot \"%s\"\n", report->fitting.version,
               gatherrig_humanoid_name(report->fitting.bone),
               output_shown(report->fitting.slot).text);
    } else if (report->slot || report->cosmetic_slot) {
        printf("slot      %s, by its name\n", report->slot ? report->slot : report->cosmetic_slot);
    }
    printf("\n");
    print_tree(report, -1, 0);
}

bool command_inspect(const Options *options, Error *error) {
    const char *path = options->files[0];
    GatherRigSkeleton *skeleton = input_skeleton(path, error);
    if (!skeleton) {
        return false;
    }
    char stem[GATHERRIG_NAME_SIZE];
    input_stem(path, stem);
    Report report = {.skeleton = skeleton,
                     .info.size = sizeof report.info,
                     .fitting.size = sizeof report.fitting,
                     .slot = gatherrig_slot_from_name(stem),
                     .cosmetic_slot = gatherrig_cosmetic_slot_from_name(stem)};
    gatherrig_skeleton_info(skeleton, &report.info);
    bool read =
        report.info.format != GATHERRIG_FORMAT_GLTF || input_fitting(path, &report.fitting, error);
    if (read) {
        (options->json ? print_json : print_text)(&report);
    }
    gatherrig_skeleton_destroy(skeleton);
    return read;
}
