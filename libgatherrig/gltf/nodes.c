// Reads the nodes of a glTF file, and checks that they form trees.
#include "libgatherrig/fail.h"
#include "libgatherrig/gltf/document.h"
#include "libgatherrig/limits.h"

static bool read_floats(const Gltf *gltf, int32_t node, const char *key, float *values, int count,
                        GatherRigError *error) {
    const cJSON *array = gltf_get(gltf->node_list.items[node], key);
    return !array || gltf_floats(array, values, count) ||
           rig_fail(error, "node %d (\"%s\"): its %s must be %d finite numbers", node,
                    gltf->nodes[node].name, key, count);
}

static bool read_transform(Gltf *gltf, int32_t node, GatherRigError *error) {
    GatherRigLocal *local = &gltf->nodes[node].local;
    *local = LOCAL_IDENTITY;
    float matrix[16] = {0};
    if (!read_floats(gltf, node, "translation", local->position, 3, error) ||
        !read_floats(gltf, node, "rotation", local->rotation, 4, error) ||
        !read_floats(gltf, node, "scale", local->scale, 3, error) ||
        !read_floats(gltf, node, "matrix", matrix, 16, error)) {
        return false;
    }
    quat_store(glms_quat_normalize(quat_load(local->rotation)), local->rotation);
    if (gltf_get(gltf->node_list.items[node], "matrix")) {
        *local = mat4_to_local(mat4_load(matrix));
    }
    return true;
}

static bool read_reference(const Gltf *gltf, int32_t node, const char *key, int32_t count,
                           int32_t *index, GatherRigError *error) {
    const cJSON *value = gltf_get(gltf->node_list.items[node], key);
    *index = gltf_index(value, count);
    return !value || *index != GLTF_NONE ||
           rig_fail(error, "node %d (\"%s\"): its %s is out of range", node, gltf->nodes[node].name,
                    key);
}

static bool adopt_children(Gltf *gltf, int32_t node, GatherRigError *error) {
    const cJSON *children = gltf_get(gltf->node_list.items[node], "children");
    const char *name = gltf->nodes[node].name;
    if (children && !cJSON_IsArray(children)) {
        return rig_fail(error, "node %d (\"%s\"): its children are not an array", node, name);
    }
    const cJSON *item;
    cJSON_ArrayForEach(item, children) {
        int32_t child = gltf_index(item, gltf->node_list.count);
        if (child == GLTF_NONE) {
            return rig_fail(error, "node %d (\"%s\"): a child is out of range; there are %d nodes",
                            node, name, gltf->node_list.count);
        }
        if (gltf->nodes[child].parent != GLTF_NONE) {
            return rig_fail(error, "node %d has two parents, %d and %d: a cycle or a shared child",
                            child, gltf->nodes[child].parent, node);
        }
        gltf->nodes[child].parent = node;
    }
    return true;
}

static bool fail_ancestry(const Gltf *gltf, int32_t node, GatherRigError *error) {
    int32_t at = node;
    for (int32_t steps = 0; steps < gltf->node_list.count && at != GLTF_NONE; steps++) {
        at = gltf->nodes[at].parent;
    }
    if (at == GLTF_NONE) {
        return rig_fail(error, "node %d is nested more than %d deep", node, RIG_DEPTH_MAX);
    }
    return rig_fail(error, "node %d (\"%s\") is its own ancestor: the children form a cycle", at,
                    gltf->nodes[at].name);
}

static bool place_node(Gltf *gltf, int32_t node, GatherRigError *error) {
    mat4s world = glms_mat4_identity();
    int depth = 0;
    for (int32_t at = node; at != GLTF_NONE; at = gltf->nodes[at].parent) {
        if (++depth > RIG_DEPTH_MAX) {
            return fail_ancestry(gltf, node, error);
        }
        world = glms_mat4_mul(mat4_from_local(&gltf->nodes[at].local), world);
    }
    gltf->nodes[node].world = world;
    return true;
}

bool gltf_read_nodes(Gltf *gltf, GatherRigError *error) {
    int32_t count = gltf->node_list.count;
    if (count > RIG_NODES_MAX) {
        return rig_fail(error, "there are %d nodes, more than the limit of %d", count,
                        RIG_NODES_MAX);
    }
    gltf->nodes = rig_allocate(count, sizeof *gltf->nodes, error);
    bool read = gltf->nodes != NULL;
    for (int32_t i = 0; i < count && read; i++) {
        GltfNode *node = &gltf->nodes[i];
        const char *name = cJSON_GetStringValue(gltf_get(gltf->node_list.items[i], "name"));
        *node = (GltfNode){.name = name ? name : "", .parent = GLTF_NONE};
        read = read_transform(gltf, i, error) &&
               read_reference(gltf, i, "mesh", gltf->meshes.count, &node->mesh, error) &&
               read_reference(gltf, i, "skin", gltf->skins.count, &node->skin, error);
    }
    for (int32_t i = 0; i < count && read; i++) {
        read = adopt_children(gltf, i, error);
    }
    for (int32_t i = 0; i < count && read; i++) {
        read = place_node(gltf, i, error);
    }
    return read;
}
