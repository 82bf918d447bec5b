#include "base/humanoid.h"
#include "base/text.h"
#include "libgatherrig/attach/fitting.h"

// Version 1 was exported too small, and its loader made up for it.
#define LEGACY_SCALE 1.75f

cJSON *fitting_metadata(const cJSON *owner) {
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
    const char *text = cJSON_GetStringValue(gltf_get(metadata, key));
    text_copy(out, GATHERRIG_NAME_SIZE, text && text_is_valid(text, strlen(text)) ? text : "");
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
    if (gltf_size(gltf_get(metadata, "version"), 1) == 2 &&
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
    Gltf gltf;
    bool read = gltf_open(&gltf, bytes, size, NULL, NULL, error);
    if (read) {
        read_fitting(&gltf, fitting);
    }
    gltf_close(&gltf);
    return read;
}
