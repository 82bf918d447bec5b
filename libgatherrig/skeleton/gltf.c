// Picks the bones out of a glTF file's nodes.
#include "libgatherrig/fail.h"
#include "libgatherrig/gltf/bounds.h"
#include "libgatherrig/gltf/vrm.h"
#include "libgatherrig/names/survey.h"
#include "libgatherrig/skeleton/readers.h"

#include <stdlib.h>

typedef struct {
    const Gltf *gltf;
    GatherRigSkeleton *skeleton;
    int32_t *bones; // of each node, or NO_BONE
} Picker;

static bool pick(Picker *self, int32_t node, GatherRigError *error) {
    if (self->bones[node] != NO_BONE) {
        return true;
    }
    const GltfNode *source = &self->gltf->nodes[node];
    Bone *bone = skeleton_add(self->skeleton, source->name, strlen(source->name), error);
    if (bone) {
        bone->node = node;
        bone->rest = source->local;
        self->bones[node] = self->skeleton->count - 1;
    }
    return bone != NULL;
}

static bool pick_joints(Picker *self, int32_t skin, GatherRigError *error) {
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

static bool is_below_bone(const Picker *self, int32_t node) {
    while (node != GLTF_NONE && self->bones[node] == NO_BONE) {
        node = self->gltf->nodes[node].parent;
    }
    return node != GLTF_NONE;
}

// The nodes below bones are bones too, such as tips and sockets, but for meshes at the very end.
static bool pick_the_rest(Picker *self, GatherRigError *error) {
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

static void set_parents(Picker *self) {
    for (int32_t i = 0; i < self->skeleton->count; i++) {
        Bone *bone = &self->skeleton->bones[i];
        int32_t parent = self->gltf->nodes[bone->node].parent;
        if (parent != GLTF_NONE) {
            bone->parent = self->bones[parent];
            bone->above = self->gltf->nodes[parent].world;
        }
    }
}

static bool pick_all(Picker *self, GatherRigError *error) {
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
           (skeleton->format != GATHERRIG_FORMAT_GLTF || survey_humanoid(skeleton, error));
}

bool gltf_read_skeleton(const void *bytes, size_t size, GatherRigResolver *resolver, void *user,
                        GatherRigSkeleton *skeleton, GatherRigError *error) {
    Gltf gltf;
    Picker picker = {.gltf = &gltf, .skeleton = skeleton};
    if (gltf_open(&gltf, bytes, size, resolver, user, error)) {
        picker.bones = rig_allocate(gltf.node_list.count, sizeof(int32_t), error);
    }
    Bounds bounds;
    bool read = picker.bones && pick_all(&picker, error) && bounds_of_gltf(&gltf, &bounds, error) &&
                measure_skeleton(skeleton, bounds, error);
    free(picker.bones);
    gltf_close(&gltf);
    return read;
}
