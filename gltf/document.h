// A glTF 2.0 file, as text or in a GLB container: its JSON, its checked node tree and its buffers.
// Nothing in this folder opens a file or aborts for want of memory, so both the server and
// libgatherrig can use it.
#pragma once

#include "base/error.h"

#include <cglm/struct.h>
#include <cjson/cJSON.h>

#define GLTF_FILE_SIZE_MAX (512u << 20)
#define GLTF_JSON_SIZE_MAX (128u << 20)
#define GLTF_JSON_VALUES_MAX 1000000 // parsed, each takes 80 to 150 bytes
#define GLTF_NODES_MAX 65536
#define GLTF_DEPTH_MAX 256
#define GLTF_JOINTS_MAX 4096                 // in one skin
#define GLTF_DECOMPRESSED_MAX (256u << 20)   // bytes, in all
#define GLTF_ACCESSOR_NUMBERS_MAX (1u << 24) // so that a float holds any index exactly
#define GLTF_SCENE_NUMBERS_MAX (1u << 26)    // read or transformed, in one pass over the meshes
#define GLTF_PRIMITIVES_MAX 262144           // drawn, in that pass
#define GLTF_TRIANGLES_MAX 4000000
#define GLTF_NUMBER_MAX 1e9 // of any coordinate or scale, so that products of them stay finite

#define GLTF_NONE (-1)

// Gives the bytes of a file that the document names, or NULL. They must last until gltf_close.
typedef const void *GltfResolver(void *user, const char *uri, size_t *size);

// One of the top-level arrays. cJSON's own are linked lists.
typedef struct {
    cJSON **items;
    int32_t count;
} GltfList;

typedef struct {
    const char *name; // "" if it has none
    int32_t parent;
    int32_t mesh;
    int32_t skin;
    bool shown;      // it is in the default scene, or the file lists no scene's nodes
    bool has_matrix; // in place of the next three
    vec3s translation;
    versors rotation;
    vec3s scale;
    mat4s local;
    mat4s world;
} GltfNode;

typedef struct {
    const uint8_t *data;
    size_t size;
    uint8_t *decoded; // owns `data`, where that was decoded
    bool requested;   // from the resolver, which is asked only once
} GltfBytes;

// Why the geometry of a file could not be read, where the file itself is not at fault.
typedef enum {
    GLTF_OBSTACLE_NONE,
    GLTF_OBSTACLE_MISSING_FILE,
    GLTF_OBSTACLE_UNSUPPORTED // an encoding that we lack, or more than a limit allows
} GltfObstacle;

typedef struct {
    cJSON *json;
    GltfBytes binary; // a GLB's own chunk
    GltfList node_list, meshes, skins, accessors, views, buffer_list;
    GltfNode *nodes;
    GltfBytes *buffers;
    GltfBytes *decompressed; // for each view, once it has been needed
    size_t decompressed_size;
    GltfResolver *resolver;
    void *user;
    GltfObstacle obstacle; // to the read that failed last
} Gltf;

// Whether the bytes start as a GLB or as a JSON object does.
bool gltf_is_one(const void *bytes, size_t size);

// The bytes must last until gltf_close, which is called either way. `resolver` may be NULL, and is
// asked only for the files that are needed.
bool gltf_open(Gltf *gltf, const void *bytes, size_t size, GltfResolver *resolver, void *user,
               Error *error);
void gltf_close(Gltf *gltf);

// The document as one GLB, which the caller frees, or NULL. It refuses one that needs other files.
void *gltf_write_glb(const Gltf *gltf, size_t *size, Error *error);

// The default scene, or NULL.
cJSON *gltf_scene(const Gltf *gltf);

// The bytes that a bufferView, or its compressed form, names by `buffer`, `byteOffset` and
// `byteLength`. NULL on failure.
const uint8_t *gltf_range(Gltf *gltf, const cJSON *range, size_t *size, Error *error);

// A member, or NULL; the object may be NULL too.
cJSON *gltf_get(const cJSON *object, const char *key);
cJSON *gltf_extension(const cJSON *object, const char *name);

// A member that is a string, or "".
const char *gltf_text(const cJSON *object, const char *key);

// The value as an index below `count`, or GLTF_NONE.
int32_t gltf_index(const cJSON *value, int32_t count);

// A member as a count of bytes or elements: `absent` if there is none, and -1 if it is no count.
int64_t gltf_count(const cJSON *object, const char *key, int64_t absent);

// Whether it is an array of exactly `count` numbers within GLTF_NUMBER_MAX.
bool gltf_floats(const cJSON *array, float *values, int count);

// Zeroed memory, or NULL and the error.
void *gltf_allocate(size_t count, size_t size, Error *error);

static inline mat4s gltf_compose(vec3s translation, versors rotation, vec3s scale) {
    mat4s matrix = glms_quat_mat4(rotation);
    matrix.col[3] = glms_vec4(translation, 1);
    return glms_scale(matrix, scale);
}
