// Tells the formats apart and reads each. The bones of glTF and VRM are picked out of their nodes
// here.
#include "base/humanoid.h"
#include "gltf/document.h"
#include "gltf/mesh.h"
#include "libgatherrig/check.h"
#include "libgatherrig/humanoid/detect.h"
#include "libgatherrig/skeleton/bvh.h"
#include "libgatherrig/skeleton/normalize.h"
#include "libgatherrig/skeleton/table.h"

#include <stdlib.h>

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

// Sets the format, and the node that a VRM declares for each part, or GLTF_NONE.
static bool vrm_read_humanoid(const Gltf *gltf, GatherRigFormat *format,
                              int32_t nodes[GATHER_BONE_COUNT], GatherRigError *error) {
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

typedef struct {
    const Gltf *gltf;
    GatherRigSkeleton *skeleton;
    int32_t *bones; // of each node, or NO_BONE
} BonePicker;

static GatherRigLocal local_of(const GltfNode *node) {
    if (node->has_matrix) {
        return mat4_to_local(node->local);
    }
    GatherRigLocal local;
    vec3_store(node->translation, local.position);
    quat_store(node->rotation, local.rotation);
    vec3_store(node->scale, local.scale);
    return local;
}

static bool pick(BonePicker *self, int32_t node, GatherRigError *error) {
    if (self->bones[node] != NO_BONE) {
        return true;
    }
    const GltfNode *source = &self->gltf->nodes[node];
    Bone *bone = skeleton_add(self->skeleton, source->name, strlen(source->name), error);
    if (bone) {
        bone->node = node;
        bone->rest = local_of(source);
        self->bones[node] = self->skeleton->count - 1;
    }
    return bone != NULL;
}

static bool pick_joints(BonePicker *self, int32_t skin, GatherRigError *error) {
    const cJSON *joints = gltf_get(self->gltf->skins.items[skin], "joints");
    if (!cJSON_IsArray(joints) || cJSON_GetArraySize(joints) > RIG_BONES_MAX) {
        return rig_fail(error, "skin %d must have an array of at most %d joints", skin,
                        RIG_BONES_MAX);
    }
    for (const cJSON *joint = joints->child; joint; joint = joint->next) {
        int32_t node = gltf_index(joint, self->gltf->node_list.count);
        if (node == GLTF_NONE) {
            return rig_fail(error, "skin %d names a joint that is out of range", skin);
        }
        if (!pick(self, node, error)) {
            return false;
        }
        self->skeleton->bones[self->bones[node]].skinned = true;
    }
    return true;
}

static bool is_below_bone(const BonePicker *self, int32_t node) {
    while (node != GLTF_NONE && self->bones[node] == NO_BONE) {
        node = self->gltf->nodes[node].parent;
    }
    return node != GLTF_NONE;
}

// The nodes below bones are bones too, such as tips and sockets, but for meshes at the very end.
static bool pick_the_rest(BonePicker *self, GatherRigError *error) {
    const Gltf *gltf = self->gltf;
    bool all = self->skeleton->count == 0;
    for (int32_t node = 0; node < gltf->node_list.count; node++) {
        bool leaf = cJSON_GetArraySize(gltf_get(gltf->node_list.items[node], "children")) == 0;
        bool mesh = leaf && gltf->nodes[node].mesh != GLTF_NONE;
        if ((all || (!mesh && is_below_bone(self, node))) && !pick(self, node, error)) {
            return false;
        }
    }
    return true;
}

static void set_parents(BonePicker *self) {
    for (int32_t i = 0; i < self->skeleton->count; i++) {
        Bone *bone = &self->skeleton->bones[i];
        int32_t parent = self->gltf->nodes[bone->node].parent;
        if (parent != GLTF_NONE) {
            bone->parent = self->bones[parent];
            bone->above = self->gltf->nodes[parent].world;
        }
    }
}

static bool pick_all(BonePicker *self, GatherRigError *error) {
    GatherRigSkeleton *skeleton = self->skeleton;
    int32_t declared[GATHER_BONE_COUNT];
    bool read = vrm_read_humanoid(self->gltf, &skeleton->format, declared, error);
    for (int32_t node = 0; node < self->gltf->node_list.count; node++) {
        self->bones[node] = NO_BONE;
    }
    for (int32_t skin = 0; skin < self->gltf->skins.count && read; skin++) {
        read = pick_joints(self, skin, error);
    }
    for (GatherBone part = 0; part < GATHER_BONE_COUNT && read; part++) {
        if (declared[part] != GLTF_NONE) {
            read = pick(self, declared[part], error);
            skeleton_assign(skeleton, part, self->bones[declared[part]], EVIDENCE_DECLARED);
        }
    }
    if (!read || !pick_the_rest(self, error)) {
        return false;
    }
    set_parents(self);
    return skeleton_link(skeleton, error) &&
           (skeleton->format != GATHERRIG_FORMAT_GLTF || detect_humanoid(skeleton, error));
}

// Only a humanoid is scaled by its height, so anything else can do without one. So can a humanoid
// whose buffers the caller does not supply: gatherrig_skeleton_read_with promises an estimate.
static bool normalize_by_meshes(Gltf *gltf, GatherRigSkeleton *skeleton, GatherRigError *error) {
    float height;
    Error cause;
    if (!gltf_measure(gltf, normalize_up_axis(skeleton), &height, &cause)) {
        if (gltf->obstacle == GLTF_OBSTACLE_NONE) {
            return rig_fail(error, "%s", cause.message);
        }
        rig_fail(&skeleton->unmeasured, "the model cannot be measured: %s", cause.message);
        if (gltf->obstacle == GLTF_OBSTACLE_UNSUPPORTED &&
            skeleton_missing(skeleton) == GATHER_BONE_NONE) {
            return rig_fail(error, "%s", skeleton->unmeasured.message);
        }
    }
    return normalize_skeleton(skeleton, height, error);
}

static bool read_gltf(const void *bytes, size_t size, GatherRigResolver *resolver, void *user,
                      GatherRigSkeleton *skeleton, GatherRigError *error) {
    Gltf gltf;
    Error cause;
    BonePicker picker = {.gltf = &gltf, .skeleton = skeleton};
    if (gltf_open(&gltf, bytes, size, resolver, user, &cause)) {
        picker.bones = rig_allocate(gltf.node_list.count, sizeof(int32_t), error);
    } else {
        rig_fail(error, "%s", cause.message);
    }
    bool read =
        picker.bones && pick_all(&picker, error) && normalize_by_meshes(&gltf, skeleton, error);
    free(picker.bones);
    gltf_close(&gltf);
    return read;
}

static bool read_any(const void *bytes, size_t size, GatherRigResolver *resolver, void *user,
                     GatherRigSkeleton *skeleton, GatherRigError *error) {
    if (gltf_is_one(bytes, size)) {
        return read_gltf(bytes, size, resolver, user, skeleton, error);
    }
    char *text = rig_read_text(bytes, size, error);
    bool read = false;
    if (text && bvh_is_one(text)) {
        Bvh bvh;
        read = bvh_open(&bvh, text, skeleton, error) && bvh_check_frames(&bvh, error);
        bvh_close(&bvh);
    } else if (text) {
        read = table_read_skeleton(text, skeleton, error);
    }
    free(text);
    return read;
}

GatherRigSkeleton *gatherrig_skeleton_read_with(const void *bytes, size_t size,
                                                GatherRigResolver *resolver, void *user,
                                                GatherRigError *error) {
    GatherRigSkeleton *skeleton = skeleton_create(error);
    if (skeleton && !read_any(bytes, size, resolver, user, skeleton, error)) {
        gatherrig_skeleton_destroy(skeleton);
        return NULL;
    }
    return skeleton;
}

GatherRigSkeleton *gatherrig_skeleton_read(const void *bytes, size_t size, GatherRigError *error) {
    return gatherrig_skeleton_read_with(bytes, size, NULL, NULL, error);
}

static bool build_standard(GatherRigSkeleton *skeleton, GatherRigError *error) {
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        const HumanoidBone *standard = humanoid_bone(part);
        Bone *bone = skeleton_add(skeleton, standard->name, strlen(standard->name), error);
        if (!bone) {
            return false;
        }
        bone->parent = standard->parent;
        memcpy(bone->rest.position, standard->offset_m, sizeof bone->rest.position);
        skeleton_assign(skeleton, part, part, EVIDENCE_NAME);
    }
    return skeleton_link(skeleton, error) && normalize_skeleton(skeleton, HUMANOID_HEIGHT_M, error);
}

GatherRigSkeleton *gatherrig_skeleton_standard(GatherRigError *error) {
    GatherRigSkeleton *skeleton = skeleton_create(error);
    if (skeleton && !build_standard(skeleton, error)) {
        gatherrig_skeleton_destroy(skeleton);
        return NULL;
    }
    return skeleton;
}
