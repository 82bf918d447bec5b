#include "gltf/mesh.h"

#include "base/memory.h"
#include "base/text.h"
#include "gltf/accessor.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define MEASURE_TOLERANCE 1e-3f

enum {
    MODE_TRIANGLES = 4,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN
};

// One pass over the nodes. A small file can draw a large mesh many times, so work is budgeted.
typedef struct {
    Gltf *gltf;
    Error *error;
    size_t numbers_used;
    size_t primitives_used;
    int32_t node;
    // From the node's mesh to the world: one for each joint if it is skinned, else for each
    // instance.
    mat4s *matrices;
    size_t matrix_count;
} SceneWalk;

// A primitive's vertices, morphed and skinned.
typedef struct {
    GltfArray positions;
    GltfArray indices; // with no values, the vertices are drawn in their order
} Geometry;

typedef bool PrimitiveVisitor(SceneWalk *walk, const cJSON *primitive, void *result);

static bool spend(SceneWalk *walk, size_t *used, size_t amount, size_t limit, const char *what) {
    *used = MIN_OF(*used + amount, limit + 1);
    if (*used > limit) {
        walk->gltf->obstacle = GLTF_OBSTACLE_UNSUPPORTED;
        return error_set(walk->error, "its scene draws more than %zu %s", limit, what);
    }
    return true;
}

static bool spend_numbers(SceneWalk *walk, size_t amount) {
    return spend(walk, &walk->numbers_used, amount, GLTF_SCENE_NUMBERS_MAX, "numbers");
}

static bool spend_primitives(SceneWalk *walk, size_t amount) {
    return spend(walk, &walk->primitives_used, amount, GLTF_PRIMITIVES_MAX, "primitives");
}

// Reads the accessor that `owner` names under `key`, which must have `count_min` elements if it is
// there at all.
static bool read_member(SceneWalk *walk, const cJSON *owner, const char *key, int width,
                        size_t count_min, GltfArray *array) {
    if (!spend_numbers(walk, 1)) {
        return false;
    }
    bool read = gltf_read_accessor(walk->gltf, gltf_get(owner, key), width, array, walk->error);
    return spend_numbers(walk, array->values ? array->count * width : 0) && read &&
           (!array->values || array->count >= count_min ||
            error_set(walk->error, "node %d: %s has %zu elements, but needs %zu", walk->node, key,
                      array->count, count_min));
}

static vec3s vec3_at(const GltfArray *array, size_t index) {
    assert(index < array->count);
    const float *at = &array->values[3 * index];
    return (vec3s){{at[0], at[1], at[2]}};
}

static bool is_skinned(const SceneWalk *walk) {
    return walk->gltf->nodes[walk->node].skin != GLTF_NONE;
}

static bool allocate_matrices(SceneWalk *walk, size_t count) {
    free(walk->matrices);
    walk->matrices = gltf_allocate(count, sizeof(mat4s), walk->error);
    walk->matrix_count = count;
    return walk->matrices != NULL;
}

// A skinned mesh goes where its joints are, whatever its own node's transform.
static bool load_joints(SceneWalk *walk, int32_t skin) {
    const Gltf *gltf = walk->gltf;
    const cJSON *joints = gltf_get(gltf->skins.items[skin], "joints");
    size_t count = (size_t)cJSON_GetArraySize(joints);
    if (count == 0 || count > GLTF_JOINTS_MAX) {
        return error_set(walk->error, "skin %d must have from 1 to %d joints", skin,
                         GLTF_JOINTS_MAX);
    }
    GltfArray binds = {0};
    bool read =
        read_member(walk, gltf->skins.items[skin], "inverseBindMatrices", 16, count, &binds) &&
        spend_numbers(walk, 16 * count) && allocate_matrices(walk, count);
    const cJSON *joint = joints->child;
    for (size_t i = 0; i < count && read; i++, joint = joint->next) {
        int32_t node = gltf_index(joint, gltf->node_list.count);
        mat4s bind = glms_mat4_identity();
        if (binds.values) {
            memcpy(&bind, &binds.values[16 * i], sizeof bind);
        }
        if (node == GLTF_NONE) {
            read = error_set(walk->error, "skin %d names a joint that is out of range", skin);
        } else {
            walk->matrices[i] = glms_mat4_mul(gltf->nodes[node].world, bind);
        }
    }
    free(binds.values);
    return read;
}

// A node without EXT_mesh_gpu_instancing is its own one instance.
static bool load_instances(SceneWalk *walk) {
    const cJSON *node = walk->gltf->node_list.items[walk->node];
    const cJSON *json = gltf_get(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    GltfArray moves = {0}, turns = {0}, scales = {0};
    bool read = read_member(walk, json, "TRANSLATION", 3, 0, &moves) &&
                read_member(walk, json, "ROTATION", 4, 0, &turns) &&
                read_member(walk, json, "SCALE", 3, 0, &scales);
    size_t count = MAX_OF(MAX_OF(moves.count, turns.count), MAX_OF(scales.count, 1));
    read = read && spend_primitives(walk, count - 1) && allocate_matrices(walk, count);
    for (size_t i = 0; i < count && read; i++) {
        versors turn = glms_quat_identity();
        if (i < turns.count) {
            memcpy(&turn, &turns.values[4 * i], sizeof turn);
        }
        mat4s instance = gltf_compose(i < moves.count ? vec3_at(&moves, i) : glms_vec3_zero(),
                                      glms_quat_normalize(turn),
                                      i < scales.count ? vec3_at(&scales, i) : glms_vec3_one());
        walk->matrices[i] = glms_mat4_mul(walk->gltf->nodes[walk->node].world, instance);
    }
    free(moves.values);
    free(turns.values);
    free(scales.values);
    return read;
}

static size_t instance_count(const SceneWalk *walk) {
    return is_skinned(walk) ? 1 : walk->matrix_count;
}

static mat4s instance_matrix(const SceneWalk *walk, size_t instance) {
    return is_skinned(walk) ? glms_mat4_identity() : walk->matrices[instance];
}

// The first of the weights that the node, or else its mesh, gives the morph targets.
static const cJSON *first_weight(const SceneWalk *walk) {
    const Gltf *gltf = walk->gltf;
    const cJSON *weights = gltf_get(gltf->node_list.items[walk->node], "weights");
    const cJSON *mesh = gltf->meshes.items[gltf->nodes[walk->node].mesh];
    return cJSON_GetArrayItem(weights ? weights : gltf_get(mesh, "weights"), 0);
}

static float weight_of(const cJSON *weight) {
    return fabs(weight->valuedouble) <= GLTF_NUMBER_MAX ? (float)weight->valuedouble : 0;
}

static bool apply_morphs(SceneWalk *walk, const cJSON *primitive, GltfArray *positions) {
    const cJSON *target = cJSON_GetArrayItem(gltf_get(primitive, "targets"), 0);
    bool read = true;
    for (const cJSON *weight = first_weight(walk); weight && target && read;
         weight = weight->next, target = target->next) {
        GltfArray moves = {0};
        read = read_member(walk, weight_of(weight) == 0 ? NULL : target, "POSITION", 3,
                           positions->count, &moves);
        for (size_t i = 0; i < 3 * positions->count && read && moves.values; i++) {
            positions->values[i] += weight_of(weight) * moves.values[i];
        }
        free(moves.values);
    }
    return read;
}

// Adds one set of four joints to each vertex's sum, whose fourth component gathers the weights.
static bool add_influences(SceneWalk *walk, const GltfArray *positions, const float *joints,
                           const float *weights, vec4s *sums) {
    for (size_t i = 0; i < 4 * positions->count; i++) {
        if (!(weights[i] > 0)) {
            continue;
        }
        if (!(joints[i] >= 0 && joints[i] < (float)walk->matrix_count)) {
            return error_set(walk->error, "node %d: a vertex names a joint that its skin lacks",
                             walk->node);
        }
        vec3s moved =
            glms_mat4_mulv3(walk->matrices[(size_t)joints[i]], vec3_at(positions, i / 4), 1);
        sums[i / 4] = glms_vec4_muladds(glms_vec4(moved, 1), weights[i], sums[i / 4]);
    }
    return true;
}

static bool apply_skin(SceneWalk *walk, const cJSON *attributes, GltfArray *positions) {
    vec4s *sums = gltf_allocate(positions->count, sizeof *sums, walk->error);
    bool read = sums != NULL;
    for (int set = 0, more = true; read && more; set++) {
        char keys[2][32];
        text_format(keys[0], sizeof keys[0], "JOINTS_%d", set);
        text_format(keys[1], sizeof keys[1], "WEIGHTS_%d", set);
        GltfArray joints = {0}, weights = {0};
        read = read_member(walk, attributes, keys[0], 4, positions->count, &joints) &&
               read_member(walk, attributes, keys[1], 4, positions->count, &weights);
        more = read && joints.values && weights.values;
        if (more) {
            read = add_influences(walk, positions, joints.values, weights.values, sums);
        }
        free(joints.values);
        free(weights.values);
    }
    for (size_t i = 0; i < positions->count && read; i++) {
        // Quantized weights need not add up to 1. With none, renderers take the first joint.
        vec3s placed = sums[i].w > 0 ? glms_vec3_divs(glms_vec3(sums[i]), sums[i].w)
                                     : glms_mat4_mulv3(walk->matrices[0], vec3_at(positions, i), 1);
        memcpy(&positions->values[3 * i], placed.raw, sizeof placed.raw);
    }
    free(sums);
    return read;
}

// Whether an extension is one that we apply, or one that cannot move a vertex.
static bool is_understood(const char *name) {
    static const char *const WORDS[] = {"_draco_",
                                        "_meshopt_",
                                        "_mesh_quantization",
                                        "_mesh_gpu_instancing",
                                        "material",
                                        "texture",
                                        "_light",
                                        "_animation",
                                        "_physics",
                                        "_implicit_shapes",
                                        "_technique",
                                        "_xmp",
                                        "VRM"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strstr(name, WORDS[i])) {
            return true;
        }
    }
    return false;
}

static bool check_extensions(Gltf *gltf, Error *error) {
    const cJSON *names = gltf_get(gltf->json, "extensionsRequired");
    const cJSON *name;
    cJSON_ArrayForEach(name, names) {
        if (cJSON_IsString(name) && !is_understood(name->valuestring)) {
            gltf->obstacle = GLTF_OBSTACLE_UNSUPPORTED;
            return error_set(error, "it requires the extension %s, which is not supported",
                             name->valuestring);
        }
    }
    return true;
}

// A Draco primitive may also carry its vertices uncompressed, for readers such as this one.
static bool check_not_draco(SceneWalk *walk, const cJSON *primitive) {
    Gltf *gltf = walk->gltf;
    const cJSON *position = gltf_get(gltf_get(primitive, "attributes"), "POSITION");
    int32_t accessor = gltf_index(position, gltf->accessors.count);
    if (!gltf_extension(primitive, "KHR_draco_mesh_compression") || accessor == GLTF_NONE ||
        gltf_get(gltf->accessors.items[accessor], "bufferView")) {
        return true;
    }
    gltf->obstacle = GLTF_OBSTACLE_UNSUPPORTED;
    return error_set(walk->error, "its meshes are compressed with Draco, which is not supported; "
                                  "export it without, or pack the original with gltfpack -c");
}

// The caller frees the geometry either way.
static bool read_geometry(SceneWalk *walk, const cJSON *primitive, Geometry *geometry) {
    const cJSON *attributes = gltf_get(primitive, "attributes");
    GltfArray *positions = &geometry->positions;
    GltfArray *indices = &geometry->indices;
    if (!check_not_draco(walk, primitive) ||
        !read_member(walk, attributes, "POSITION", 3, 0, positions) ||
        !read_member(walk, primitive, "indices", 1, 0, indices) ||
        !apply_morphs(walk, primitive, positions) ||
        (is_skinned(walk) && !apply_skin(walk, attributes, positions))) {
        return false;
    }
    indices->count = indices->values ? indices->count : positions->count;
    for (size_t i = 0; i < indices->count && indices->values; i++) {
        if (!(indices->values[i] >= 0 && indices->values[i] < (float)positions->count)) {
            return error_set(walk->error, "node %d: an index of its mesh is out of range",
                             walk->node);
        }
    }
    return true;
}

static void geometry_free(Geometry *geometry) {
    free(geometry->positions.values);
    free(geometry->indices.values);
}

// Where the vertex that is drawn at `turn` lies.
static vec3s drawn_vertex(const Geometry *geometry, mat4s matrix, size_t turn) {
    size_t vertex = geometry->indices.values ? (size_t)geometry->indices.values[turn] : turn;
    return glms_mat4_mulv3(matrix, vec3_at(&geometry->positions, vertex), 1);
}

static bool is_in_range(vec3s point) {
    return fabsf(point.x) <= GLTF_NUMBER_MAX && fabsf(point.y) <= GLTF_NUMBER_MAX &&
           fabsf(point.z) <= GLTF_NUMBER_MAX;
}

static bool walk_scene(Gltf *gltf, bool skinned_only, PrimitiveVisitor *visit, void *result,
                       Error *error) {
    SceneWalk walk = {.gltf = gltf, .error = error};
    gltf->obstacle = GLTF_OBSTACLE_NONE;
    bool read = check_extensions(gltf, error);
    for (; walk.node < gltf->node_list.count && read; walk.node++) {
        const GltfNode *node = &gltf->nodes[walk.node];
        if (!node->shown || node->mesh == GLTF_NONE || (skinned_only && !is_skinned(&walk))) {
            continue;
        }
        read = is_skinned(&walk) ? load_joints(&walk, node->skin) : load_instances(&walk);
        const cJSON *primitives = gltf_get(gltf->meshes.items[node->mesh], "primitives");
        for (const cJSON *item = cJSON_GetArrayItem(primitives, 0); item && read;
             item = item->next) {
            bool drawn = gltf_get(gltf_get(item, "attributes"), "POSITION") != NULL;
            read = spend_primitives(&walk, 1) && (!drawn || visit(&walk, item, result));
        }
    }
    free(walk.matrices);
    return read;
}

static bool add_triangles(SceneWalk *walk, const Geometry *geometry, int64_t mode, mat4s matrix,
                          GltfTriangles *triangles) {
    size_t drawn = geometry->indices.count;
    size_t count = mode == MODE_TRIANGLES ? drawn / 3 : MAX_OF(drawn, 2) - 2;
    size_t total = triangles->count;
    if (!spend(walk, &total, count, GLTF_TRIANGLES_MAX, "triangles") || !spend_numbers(walk, 1) ||
        !(ARRAY_TRY_RESERVE(triangles, total) || error_set(walk->error, "out of memory"))) {
        return false;
    }
    bool mirrored = glms_mat4_det(matrix) < 0;
    for (size_t i = 0; i < count; i++) {
        size_t first = mode == MODE_TRIANGLES ? 3 * i : i;
        // Every other triangle of a strip runs the other way round.
        bool reversed = mirrored != (mode == MODE_TRIANGLE_STRIP && i % 2 == 1);
        size_t turns[3] = {mode == MODE_TRIANGLE_FAN ? 0 : first, first + 1 + reversed,
                           first + 2 - reversed};
        GltfTriangle *triangle = &triangles->items[triangles->count++];
        triangle->node = walk->node;
        for (int corner = 0; corner < 3; corner++) {
            vec3s point = drawn_vertex(geometry, matrix, turns[corner]);
            if (!is_in_range(point)) {
                return error_set(walk->error, "node %d: a vertex is not finite, or is too far away",
                                 walk->node);
            }
            memcpy(triangle->corners[corner], point.raw, sizeof point.raw);
        }
    }
    return true;
}

static bool collect_primitive(SceneWalk *walk, const cJSON *primitive, void *triangles) {
    int64_t mode = gltf_count(primitive, "mode", MODE_TRIANGLES);
    if (mode < 0 || mode > MODE_TRIANGLE_FAN) {
        return error_set(walk->error, "node %d: its mesh has an unknown mode", walk->node);
    }
    Geometry geometry = {0};
    bool read = mode < MODE_TRIANGLES || read_geometry(walk, primitive, &geometry);
    for (size_t i = 0; i < instance_count(walk) && mode >= MODE_TRIANGLES && read; i++) {
        read = add_triangles(walk, &geometry, mode, instance_matrix(walk, i), triangles);
    }
    geometry_free(&geometry);
    return read;
}

bool gltf_read_triangles(Gltf *gltf, GltfTriangles *triangles, Error *error) {
    *triangles = (GltfTriangles){0};
    return walk_scene(gltf, false, collect_primitive, triangles, error);
}

typedef struct {
    float low;
    float high;
} Interval;

#define NO_INTERVAL ((Interval){FLT_MAX, -FLT_MAX})

// The meshes surely reach both ends of `inner`, and surely stay within `outer`. The two differ only
// where a declared box stood in for vertices.
typedef struct {
    int axis;
    Interval inner;
    Interval outer;
    GltfObstacle obstacle; // to the first vertices that could not be read
    Error cause;
} Measurement;

static void widen(Interval *interval, float low, float high) {
    *interval = (Interval){MIN_OF(interval->low, low), MAX_OF(interval->high, high)};
}

static float length_of(Interval interval) {
    return interval.high > interval.low ? interval.high - interval.low : 0;
}

// Some vertex lies on each face of a declared box, and goes where a blend of these matrices takes
// it. So it stays between the lowest and the highest of the places that they give the face's
// corners.
static bool measure_box(Measurement *self, const vec3s ends[2], const mat4s *matrices,
                        size_t count) {
    for (int face = 0; face < 6; face++) {
        Interval reach = NO_INTERVAL;
        for (size_t i = 0; i < 8 * count; i++) {
            vec3s corner = {{ends[i & 1].x, ends[i >> 1 & 1].y, ends[i >> 2 & 1].z}};
            corner.raw[face / 2] = ends[face % 2].raw[face / 2];
            corner = glms_mat4_mulv3(matrices[i / 8], corner, 1);
            if (!is_in_range(corner)) {
                return false;
            }
            widen(&reach, corner.raw[self->axis], corner.raw[self->axis]);
        }
        widen(&self->inner, reach.high, reach.low);
        widen(&self->outer, reach.low, reach.high);
    }
    return true;
}

// On failure, the error stays the one that kept the vertices from being read.
static bool measure_unread(SceneWalk *walk, const cJSON *primitive, Measurement *self) {
    bool morphed = false;
    for (const cJSON *weight = first_weight(walk); weight; weight = weight->next) {
        morphed |= weight_of(weight) != 0;
    }
    vec3s ends[2];
    const cJSON *position = gltf_get(gltf_get(primitive, "attributes"), "POSITION");
    bool measured = !morphed && gltf_declared_box(walk->gltf, position, ends) &&
                    spend_primitives(walk, walk->matrix_count);
    for (size_t i = 0; i < instance_count(walk) && measured; i++) {
        measured =
            measure_box(self, ends, &walk->matrices[i], is_skinned(walk) ? walk->matrix_count : 1);
    }
    if (measured && self->obstacle == GLTF_OBSTACLE_NONE) {
        self->obstacle = walk->gltf->obstacle;
        self->cause = *walk->error;
    }
    walk->gltf->obstacle = measured ? GLTF_OBSTACLE_NONE : walk->gltf->obstacle;
    return measured;
}

static bool measure_primitive(SceneWalk *walk, const cJSON *primitive, void *measurement) {
    Measurement *self = measurement;
    Geometry geometry = {0};
    bool read = read_geometry(walk, primitive, &geometry);
    for (size_t instance = 0; instance < instance_count(walk) && read; instance++) {
        mat4s matrix = instance_matrix(walk, instance);
        read = spend_numbers(walk, geometry.indices.count + 1);
        for (size_t i = 0; i < geometry.indices.count && read; i++) {
            vec3s point = drawn_vertex(&geometry, matrix, i);
            // A renderer draws nothing for a vertex that is not finite.
            if (is_in_range(point)) {
                widen(&self->inner, point.raw[self->axis], point.raw[self->axis]);
                widen(&self->outer, point.raw[self->axis], point.raw[self->axis]);
            }
        }
    }
    geometry_free(&geometry);
    return read ||
           (walk->gltf->obstacle != GLTF_OBSTACLE_NONE && measure_unread(walk, primitive, self));
}

bool gltf_measure(Gltf *gltf, int axis, float *extent, Error *error) {
    assert(axis >= 0 && axis < 3 && error);
    bool any_skinned = false;
    for (const GltfNode *node = gltf->nodes; node < gltf->nodes + gltf->node_list.count; node++) {
        any_skinned |= node->shown && node->mesh != GLTF_NONE && node->skin != GLTF_NONE;
    }
    Measurement self = {.axis = axis, .inner = NO_INTERVAL, .outer = NO_INTERVAL};
    *extent = 0;
    if (!walk_scene(gltf, any_skinned, measure_primitive, &self, error)) {
        return false;
    }
    if (length_of(self.inner) < (1 - MEASURE_TOLERANCE) * length_of(self.outer)) {
        assert(self.obstacle != GLTF_OBSTACLE_NONE);
        gltf->obstacle = self.obstacle;
        *error = self.cause;
        return false;
    }
    *extent = length_of(self.outer);
    return true;
}
