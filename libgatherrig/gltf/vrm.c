#include "libgatherrig/gltf/vrm.h"

#include "base/humanoid.h"
#include "libgatherrig/fail.h"

// VRM 0.x calls the thumb's joints as it does the other fingers'.
static GatherBone find_old_part(const char *name) {
    static const struct {
        const char *name;
        GatherBone part;
    } THUMBS[] = {
        {"leftThumbProximal", GATHER_BONE_LEFT_THUMB_METACARPAL},
        {"leftThumbIntermediate", GATHER_BONE_LEFT_THUMB_PROXIMAL},
        {"rightThumbProximal", GATHER_BONE_RIGHT_THUMB_METACARPAL},
        {"rightThumbIntermediate", GATHER_BONE_RIGHT_THUMB_PROXIMAL},
    };
    for (size_t i = 0; i < COUNT_OF(THUMBS); i++) {
        if (strcmp(THUMBS[i].name, name) == 0) {
            return THUMBS[i].part;
        }
    }
    return humanoid_find(name);
}

static bool read_entry(const Gltf *gltf, const cJSON *entry, bool old,
                       int32_t nodes[GATHER_BONE_COUNT], GatherRigError *error) {
    const char *name = old ? cJSON_GetStringValue(gltf_get(entry, "bone")) : entry->string;
    const cJSON *index = gltf_get(entry, "node");
    // Old exporters list the bones that a model lacks too, with a node of -1.
    if (!name || (old && (!index || cJSON_GetNumberValue(index) == -1))) {
        return true;
    }
    GatherBone part = old ? find_old_part(name) : humanoid_find(name);
    if (part == GATHER_BONE_NONE || nodes[part] != GLTF_NONE) {
        return true;
    }
    int32_t node = gltf_index(index, gltf->node_list.count);
    if (node == GLTF_NONE) {
        return rig_fail(error, "the VRM humanoid bone %s names a node that is out of range", name);
    }
    for (GatherBone other = 0; other < GATHER_BONE_COUNT; other++) {
        if (nodes[other] == node) {
            return rig_fail(error, "the VRM humanoid uses node %d for both %s and %s", node,
                            humanoid_bone(other)->name, name);
        }
    }
    nodes[part] = node;
    return true;
}

bool vrm_read_humanoid(const Gltf *gltf, GatherRigFormat *format, int32_t nodes[GATHER_BONE_COUNT],
                       GatherRigError *error) {
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        nodes[part] = GLTF_NONE;
    }
    const cJSON *extensions = gltf_get(gltf->json, "extensions");
    const cJSON *current = gltf_get(extensions, "VRMC_vrm");
    const cJSON *vrm = current ? current : gltf_get(extensions, "VRM");
    if (!vrm) {
        *format = GATHERRIG_FORMAT_GLTF;
        return true;
    }
    *format = current ? GATHERRIG_FORMAT_VRM1 : GATHERRIG_FORMAT_VRM0;
    const cJSON *entries = gltf_get(gltf_get(vrm, "humanoid"), "humanBones");
    const cJSON *entry;
    cJSON_ArrayForEach(entry, entries) {
        if (!read_entry(gltf, entry, !current, nodes, error)) {
            return false;
        }
    }
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        if (humanoid_bone(part)->required && nodes[part] == GLTF_NONE) {
            return rig_fail(error, "the VRM humanoid lacks the required bone %s",
                            humanoid_bone(part)->name);
        }
    }
    return true;
}
