#include "libgatherrig/gltf/bounds.h"

#include "libgatherrig/fail.h"
#include "libgatherrig/gltf/accessor.h"

#include <stdlib.h>

typedef struct {
    const Gltf *gltf;
    Bounds bounds;
    size_t vertices_left;
    size_t primitives_left;
    int32_t skin;    // the one that the palette is for
    mat4s *palette;  // from the mesh to the file's space, for each joint
    int joint_count; // 0 if the skin's matrices are not at hand
} Measurer;

static void include(Bounds *bounds, vec3s point) {
    if (floats_within(point.raw, 3, RIG_NUMBER_MAX)) {
        bounds->min = bounds->known ? glms_vec3_minv(bounds->min, point) : point;
        bounds->max = bounds->known ? glms_vec3_maxv(bounds->max, point) : point;
        bounds->known = true;
    }
}

static void include_declared_box(Bounds *bounds, const cJSON *accessor, mat4s matrix) {
    float ends[2][3];
    if (gltf_floats(gltf_get(accessor, "min"), ends[0], 3) &&
        gltf_floats(gltf_get(accessor, "max"), ends[1], 3)) {
        for (int corner = 0; corner < 8; corner++) {
            vec3s point =
                vec3_of(ends[corner & 1][0], ends[corner >> 1 & 1][1], ends[corner >> 2][2]);
            include(bounds, glms_mat4_mulv3(matrix, point, 1));
        }
    }
}

static bool load_palette(Measurer *self, int32_t skin, GatherRigError *error) {
    if (skin == self->skin) {
        return true;
    }
    const Gltf *gltf = self->gltf;
    const cJSON *json = gltf->skins.items[skin];
    Accessor binds;
    if (!accessor_open(gltf, gltf_get(json, "inverseBindMatrices"), 16, &binds, error)) {
        return false;
    }
    self->skin = skin;
    self->joint_count = 0;
    const cJSON *joints = binds.json && !binds.data ? NULL : gltf_get(json, "joints");
    const cJSON *joint;
    cJSON_ArrayForEach(joint, joints) {
        mat4s bind = glms_mat4_identity();
        if (binds.data && (size_t)self->joint_count >= binds.count) {
            return rig_fail(error, "skin %d has fewer inverse bind matrices than joints", skin);
        }
        if (binds.data) {
            accessor_read(&binds, self->joint_count, (float *)&bind);
        }
        self->palette[self->joint_count++] =
            glms_mat4_mul(gltf->nodes[joint->valueint].world, bind);
    }
    return true;
}

static vec3s skin_vertex(const Measurer *self, vec3s position, const float joints[4],
                         const float weights[4]) {
    vec3s sum = glms_vec3_zero();
    float total = 0;
    for (int i = 0; i < 4; i++) {
        if (weights[i] > 0 && joints[i] >= 0 && joints[i] < (float)self->joint_count) {
            vec3s moved = glms_mat4_mulv3(self->palette[(int)joints[i]], position, 1);
            sum = glms_vec3_muladds(moved, weights[i], sum);
            total += weights[i];
        }
    }
    return total > 0 ? glms_vec3_divs(sum, total) : glms_mat4_mulv3(self->palette[0], position, 1);
}

static bool measure_primitive(Measurer *self, const GltfNode *node, const cJSON *attributes,
                              GatherRigError *error) {
    Accessor positions, joints, weights;
    if (!accessor_open(self->gltf, gltf_get(attributes, "POSITION"), 3, &positions, error) ||
        !accessor_open(self->gltf, gltf_get(attributes, "JOINTS_0"), 4, &joints, error) ||
        !accessor_open(self->gltf, gltf_get(attributes, "WEIGHTS_0"), 4, &weights, error)) {
        return false;
    }
    bool skinned = node->skin != GLTF_NONE;
    if (skinned && self->joint_count == 0) {
        return true;
    }
    bool weighted =
        joints.data && weights.data && MIN_OF(joints.count, weights.count) >= positions.count;
    if (!positions.data || positions.count > self->vertices_left || (skinned && !weighted)) {
        include_declared_box(&self->bounds, positions.json,
                             skinned ? self->palette[0] : node->world);
        return true;
    }
    self->vertices_left -= positions.count;
    for (size_t i = 0; i < positions.count; i++) {
        vec3s position = glms_vec3_zero();
        accessor_read(&positions, i, position.raw);
        float indices[4] = {0};
        float shares[4] = {0};
        if (skinned) {
            accessor_read(&joints, i, indices);
            accessor_read(&weights, i, shares);
        }
        include(&self->bounds, skinned ? skin_vertex(self, position, indices, shares)
                                       : glms_mat4_mulv3(node->world, position, 1));
    }
    return true;
}

static bool measure_node(Measurer *self, const GltfNode *node, GatherRigError *error) {
    if (node->skin != GLTF_NONE && !load_palette(self, node->skin, error)) {
        return false;
    }
    const cJSON *primitives = gltf_get(self->gltf->meshes.items[node->mesh], "primitives");
    const cJSON *primitive;
    cJSON_ArrayForEach(primitive, primitives) {
        if (self->primitives_left-- == 0) {
            return rig_fail(error, "the model draws more than %d primitives", RIG_PRIMITIVES_MAX);
        }
        if (!measure_primitive(self, node, gltf_get(primitive, "attributes"), error)) {
            return false;
        }
    }
    return true;
}

bool bounds_of_gltf(const Gltf *gltf, Bounds *bounds, GatherRigError *error) {
    const GltfNode *end = gltf->nodes + gltf->node_list.count;
    bool any_skinned = false;
    for (const GltfNode *node = gltf->nodes; node < end; node++) {
        any_skinned |= node->mesh != GLTF_NONE && node->skin != GLTF_NONE;
    }
    Measurer self = {.gltf = gltf,
                     .vertices_left = RIG_MEASURED_VERTICES_MAX,
                     .primitives_left = RIG_PRIMITIVES_MAX,
                     .skin = GLTF_NONE,
                     .palette = rig_allocate(RIG_BONES_MAX, sizeof(mat4s), error)};
    bool measured = self.palette != NULL;
    for (const GltfNode *node = gltf->nodes; node < end && measured; node++) {
        if (node->mesh != GLTF_NONE && (node->skin != GLTF_NONE) == any_skinned) {
            measured = measure_node(&self, node, error);
        }
    }
    free(self.palette);
    *bounds = self.bounds;
    return measured;
}
