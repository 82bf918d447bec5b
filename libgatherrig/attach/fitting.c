// Reads an item's fitting, and writes one by baking the fit into a wrapper node around its scene.
#include "gatherrig/fitting.h"
#include "base/humanoid.h"
#include "base/text.h"
#include "gltf/document.h"
#include "libgatherrig/check.h"
#include "libgatherrig/pose/control_rig.h"

#include <stdlib.h>

// The node that has the fit baked in.
#define FITTING_WRAPPER "EquipmentWrapper"

// Hyperscape's tools nest the metadata under this key of `extras`.
#define FITTING_KEY "hyperscape"

// Version 1 was exported too small, and its loader made up for it.
#define LEGACY_SCALE 1.75f

#define EXPORTED_FROM "asset-forge-equipment-fitting-v2"

// The metadata in the `extras` of a scene or a node, nested or not, or NULL.
static cJSON *fitting_metadata(const cJSON *owner) {
    cJSON *extras = gltf_get(owner, "extras");
    cJSON *nested = gltf_get(extras, FITTING_KEY);
    if (cJSON_IsObject(nested)) {
        return nested;
    }
    return gltf_get(extras, "vrmBoneName") || gltf_get(extras, "relativeMatrix") ? extras : NULL;
}

static const cJSON *find_metadata(const Gltf *gltf) {
    const cJSON *found = fitting_metadata(gltf_scene(gltf));
    for (int32_t i = 0; i < gltf->node_list.count && !found; i++) {
        found = fitting_metadata(gltf->node_list.items[i]);
    }
    found = found ? found : fitting_metadata(gltf->json);
    return found ? found : fitting_metadata(gltf_get(gltf->json, "asset"));
}

static bool has_wrapper(const Gltf *gltf) {
    for (int32_t i = 0; i < gltf->node_list.count; i++) {
        if (strcmp(gltf->nodes[i].name, FITTING_WRAPPER) == 0) {
            return true;
        }
    }
    return false;
}

static void read_name(const cJSON *metadata, const char *key, char out[GATHERRIG_NAME_SIZE]) {
    const char *text = gltf_text(metadata, key);
    text_copy(out, GATHERRIG_NAME_SIZE, text_is_valid(text, strlen(text)) ? text : "");
}

static bool read_matrix(const cJSON *metadata, const char *key, mat4s *matrix) {
    return gltf_floats(gltf_get(metadata, key), (float *)matrix, 16) && mat4_is_invertible(*matrix);
}

static void read_fitting(const Gltf *gltf, GatherRigFitting *fitting) {
    const cJSON *metadata = find_metadata(gltf);
    *fitting = (GatherRigFitting){.size = sizeof *fitting, .version = metadata != NULL};
    char bone[GATHERRIG_NAME_SIZE];
    read_name(metadata, "vrmBoneName", bone);
    read_name(metadata, "originalSlot", fitting->slot);
    read_name(metadata, "weaponType", fitting->weapon_type);
    read_name(metadata, "avatarId", fitting->avatar_id);
    fitting->bone = humanoid_find(bone);
    if (fitting->bone == GATHER_BONE_NONE) {
        fitting->bone = gatherrig_slot_bone(fitting->slot);
    }
    double height_m = cJSON_GetNumberValue(gltf_get(metadata, "avatarHeight"));
    fitting->avatar_height_m = height_m > 0 && height_m < FLT_MAX ? (float)height_m : 0;

    mat4s relative;
    mat4s scene = mat4_from_scale(LEGACY_SCALE);
    mat4s anchor = glms_mat4_identity();
    if (gltf_count(metadata, "version", 1) == 2 &&
        read_matrix(metadata, "relativeMatrix", &relative)) {
        fitting->version = 2;
        scene = has_wrapper(gltf) ? glms_mat4_identity() : relative;
        mat4s humanoid;
        fitting->portable = read_matrix(metadata, "humanoidMatrix", &humanoid);
        if (fitting->portable) {
            anchor = glms_mat4_mul(humanoid, glms_mat4_mul(glms_mat4_inv(relative), scene));
        }
    } else {
        relative = scene;
    }
    mat4_store(relative, fitting->relative_matrix);
    mat4_store(scene, fitting->scene_matrix);
    mat4_store(anchor, fitting->anchor_matrix);
}

bool gatherrig_fitting_read(const void *bytes, size_t size, GatherRigFitting *fitting,
                            GatherRigError *error) {
    if (!RIG_CHECK_SIZE(GatherRigFitting, fitting, error)) {
        return false;
    }
    Gltf gltf;
    Error cause;
    bool read =
        gltf_open(&gltf, bytes, size, NULL, NULL, &cause) || rig_fail(error, "%s", cause.message);
    if (read) {
        read_fitting(&gltf, fitting);
    }
    gltf_close(&gltf);
    return read;
}

static bool check_def(const GatherRigFitDef *def, GatherRigError *error) {
    if (!floats_within(def->position_m, 3, RIG_REACH_MAX_M)) {
        return rig_fail(error, "the position must be within %g m", RIG_REACH_MAX_M);
    }
    if (!floats_within(def->rotation, 3, FLT_MAX)) {
        return rig_fail(error, "the rotation is not finite");
    }
    return def->scale == 0 ||
           (def->scale >= (float)RIG_FIT_SCALE_MIN && def->scale <= RIG_FIT_SCALE_MAX) ||
           rig_fail(error, "the scale must be from %g to %g", RIG_FIT_SCALE_MIN, RIG_FIT_SCALE_MAX);
}

bool gatherrig_fitting_make(const GatherRigSkeleton *avatar, const GatherRigFitDef *def,
                            GatherRigFitting *fitting, GatherRigError *error) {
    if (!RIG_CHECK_SIZE(GatherRigFitDef, def, error) ||
        !RIG_CHECK_SIZE(GatherRigFitting, fitting, error)) {
        return false;
    }
    if (!avatar->rig) {
        return skeleton_fail_unposable(avatar, error);
    }
    *fitting = (GatherRigFitting){.size = sizeof *fitting,
                                  .version = 2,
                                  .avatar_height_m = HUMANOID_HEIGHT_M,
                                  .portable = true};
    if (!rig_copy_name(fitting->slot, def->slot, "the slot", error) || !check_def(def, error)) {
        return false;
    }
    text_copy(fitting->avatar_id, sizeof fitting->avatar_id, def->avatar_id ? def->avatar_id : "");
    text_copy(fitting->weapon_type, sizeof fitting->weapon_type,
              def->weapon_type ? def->weapon_type : "");
    AnchorBone anchor = anchor_of_part(avatar, gatherrig_slot_bone(def->slot));
    const Bone *bone = &avatar->bones[anchor.bone];
    fitting->bone = bone->humanoid;

    mat4s placed = glms_euler_xyz(vec3_load(def->rotation));
    placed.col[3] = glms_vec4(vec3_load(def->position_m), 1);
    placed = glms_scale_uni(placed, def->scale > 0 ? def->scale : 1);
    if (!def->humanoid_axes) {
        placed = glms_mat4_mul(glms_quat_mat4(mat4_rotation(bone->tpose)), placed);
    }
    // The wrapper holds a translation, a rotation and a scale, and the matrix must say the same.
    GatherRigLocal relative = mat4_to_local(glms_mat4_mul(anchor.offset, placed));
    mat4_store(mat4_from_local(&relative), fitting->relative_matrix);
    mat4_store(mat4_from_local(&relative), fitting->scene_matrix);
    mat4_store(placed, fitting->anchor_matrix);
    return true;
}

// Each of these takes over `value`, also if it fails, and accepts NULL from a failed allocation.
static bool put(cJSON *object, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    if (!cJSON_AddItemToObject(object, key, value)) {
        cJSON_Delete(value);
        return false;
    }
    return true;
}

static bool put_text(cJSON *object, const char *key, const char *text) {
    return put(object, key, cJSON_CreateString(text));
}

// Rounded to what a float holds, so that 1.6 is not written as 1.600000023841858.
static double tidy(float value) {
    if (fabsf(value) < 1e-20f) {
        return 0;
    }
    double unit = pow(10, 6 - floor(log10(fabsf(value))));
    return round(value * unit) / unit;
}

static bool put_floats(cJSON *object, const char *key, const float *values, int count) {
    double tidied[16];
    for (int i = 0; i < count; i++) {
        tidied[i] = tidy(values[i]);
    }
    return put(object, key, cJSON_CreateDoubleArray(tidied, count));
}

// The object under `key`, which is made if need be.
static cJSON *member(cJSON *object, const char *key) {
    if (!cJSON_IsObject(gltf_get(object, key))) {
        put(object, key, cJSON_CreateObject());
    }
    return gltf_get(object, key);
}

static bool describe(cJSON *to, const GatherRigFitting *fitting, const char *exported_at) {
    const char *bone = gatherrig_humanoid_name(fitting->bone);
    char usage[2 * GATHERRIG_NAME_SIZE];
    text_format(usage, sizeof usage, "Add the scene to the avatar's %s bone. %s holds the fit.",
                bone, FITTING_WRAPPER);
    return put(to, "version", cJSON_CreateNumber(2)) && put_text(to, "vrmBoneName", bone) &&
           put_floats(to, "relativeMatrix", fitting->relative_matrix, 16) &&
           put_floats(to, "humanoidMatrix", fitting->anchor_matrix, 16) &&
           put_text(to, "avatarId", fitting->avatar_id) &&
           put(to, "avatarHeight", cJSON_CreateNumber(tidy(fitting->avatar_height_m))) &&
           (!fitting->weapon_type[0] || put_text(to, "weaponType", fitting->weapon_type)) &&
           put_text(to, "originalSlot", fitting->slot) &&
           put_text(to, "exportedFrom", EXPORTED_FROM) &&
           put_text(to, "exportedAt", exported_at ? exported_at : "") &&
           put_text(to, "usage", usage);
}

static void forget_fitting(cJSON *owner) {
    cJSON *extras = gltf_get(owner, "extras");
    cJSON *metadata = fitting_metadata(owner);
    if (metadata) {
        cJSON_Delete(cJSON_DetachItemViaPointer(metadata == extras ? owner : extras, metadata));
    }
}

// An earlier fit leaves a plain node behind, with no transform.
static void forget_fittings(Gltf *gltf) {
    static const char *const BAKED[] = {"name", "matrix", "translation", "rotation", "scale"};
    for (int32_t i = 0; i < gltf->node_list.count; i++) {
        forget_fitting(gltf->node_list.items[i]);
        bool wrapper = strcmp(gltf->nodes[i].name, FITTING_WRAPPER) == 0;
        gltf->nodes[i].name = "";
        for (size_t key = 0; key < COUNT_OF(BAKED) && wrapper; key++) {
            cJSON_DeleteItemFromObjectCaseSensitive(gltf->node_list.items[i], BAKED[key]);
        }
    }
    forget_fitting(gltf->json);
    forget_fitting(gltf_get(gltf->json, "asset"));
}

// The scene's nodes become the wrapper's children, and no node may have two parents.
static bool check_scene(const Gltf *gltf, Error *error) {
    if (gltf->node_list.count == 0) {
        return error_set(error, "the item has no nodes");
    }
    const cJSON *shown = gltf_get(gltf_scene(gltf), "nodes");
    bool *listed = gltf_allocate(gltf->node_list.count, sizeof *listed, error);
    bool valid = listed != NULL;
    for (const cJSON *item = cJSON_IsArray(shown) ? shown->child : NULL; item && valid;
         item = item->next) {
        int32_t node = gltf_index(item, gltf->node_list.count);
        valid = (node != GLTF_NONE && gltf->nodes[node].parent == GLTF_NONE && !listed[node]) ||
                error_set(error, "the scene lists a node that is missing, repeated or not a root");
        if (valid) {
            listed[node] = true;
        }
    }
    free(listed);
    return valid;
}

// The indices of the nodes that the file shows.
static cJSON *list_roots(const Gltf *gltf) {
    const cJSON *shown = gltf_get(gltf_scene(gltf), "nodes");
    if (cJSON_IsArray(shown) && shown->child) {
        return cJSON_Duplicate(shown, true);
    }
    cJSON *roots = cJSON_CreateArray();
    for (int32_t i = 0; i < gltf->node_list.count && roots; i++) {
        if (gltf->nodes[i].parent == GLTF_NONE &&
            !cJSON_AddItemToArray(roots, cJSON_CreateNumber(i))) {
            cJSON_Delete(roots);
            roots = NULL;
        }
    }
    return roots;
}

static cJSON *append_object(cJSON *array) {
    cJSON *object = array ? cJSON_CreateObject() : NULL;
    cJSON_AddItemToArray(array, object);
    return object;
}

// Loaders look for the metadata on the scene or on its first node, so it goes on both.
static bool wrap(Gltf *gltf, const GatherRigFitting *fitting, const char *exported_at) {
    forget_fittings(gltf);
    GatherRigLocal local = mat4_to_local(mat4_load(fitting->relative_matrix));
    cJSON *wrapper = append_object(gltf_get(gltf->json, "nodes"));
    if (!put_text(wrapper, "name", FITTING_WRAPPER) ||
        !put(wrapper, "children", list_roots(gltf)) ||
        !put_floats(wrapper, "translation", local.position, 3) ||
        !put_floats(wrapper, "rotation", local.rotation, 4) ||
        !put_floats(wrapper, "scale", local.scale, 3) ||
        !describe(member(wrapper, "extras"), fitting, exported_at)) {
        return false;
    }
    // Any other scene would list roots that are now the wrapper's children.
    cJSON *scene =
        gltf_scene(gltf) ? cJSON_Duplicate(gltf_scene(gltf), true) : cJSON_CreateObject();
    if (!put(gltf->json, "scenes", cJSON_CreateArray()) ||
        !cJSON_AddItemToArray(gltf_get(gltf->json, "scenes"), scene)) {
        cJSON_Delete(scene);
        return false;
    }
    forget_fitting(scene);
    return put(gltf->json, "scene", cJSON_CreateNumber(0)) &&
           put(scene, "nodes", cJSON_CreateIntArray(&gltf->node_list.count, 1)) &&
           describe(member(member(scene, "extras"), FITTING_KEY), fitting, exported_at);
}

void *gatherrig_fitting_write(const void *item, size_t item_size, const GatherRigSkeleton *avatar,
                              const GatherRigFitDef *def, size_t *size, GatherRigError *error) {
    GatherRigFitting fitting = {.size = sizeof fitting};
    if (!gatherrig_fitting_make(avatar, def, &fitting, error)) {
        return NULL;
    }
    Gltf gltf;
    Error cause;
    void *file = NULL;
    if (gltf_open(&gltf, item, item_size, NULL, NULL, &cause) && check_scene(&gltf, &cause) &&
        (wrap(&gltf, &fitting, def->exported_at) || error_set(&cause, "out of memory"))) {
        file = gltf_write_glb(&gltf, size, &cause);
    }
    if (!file) {
        rig_fail(error, "%s", cause.message);
    }
    gltf_close(&gltf);
    return file;
}

void gatherrig_fitting_free(void *bytes) {
    free(bytes);
}
