// A glTF file, in text or in a GLB container: its JSON, its checked node tree and its buffers.
#pragma once

#include "gatherrig/skeleton.h"
#include "libgatherrig/maths.h"

#include <cjson/cJSON.h>

#define GLB_MAGIC 0x46546c67u
#define GLB_CHUNK_JSON 0x4e4f534au
#define GLB_CHUNK_BIN 0x004e4942u
#define GLB_HEADER_SIZE 12
#define GLB_CHUNK_HEADER_SIZE 8
#define GLTF_NONE (-1)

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
    GatherRigLocal local;
    mat4s world;
} GltfNode;

typedef struct {
    const uint8_t *data; // NULL if it is not at hand
    size_t size;
    uint8_t *decoded; // owns `data`, where that came from a data URI
} GltfBuffer;

typedef struct {
    cJSON *json;
    GltfBuffer binary; // a GLB's own chunk
    GltfList node_list, meshes, skins, accessors, views, buffer_list;
    GltfNode *nodes;
    GltfBuffer *buffers;
} Gltf;

bool gltf_is_binary(const void *bytes, size_t size);

// The bytes must last until gltf_close, which is called either way. `resolver` may be NULL.
bool gltf_open(Gltf *gltf, const void *bytes, size_t size, GatherRigResolver *resolver, void *user,
               GatherRigError *error);
void gltf_close(Gltf *gltf);

// The two steps of gltf_open that have files of their own.
bool gltf_read_nodes(Gltf *gltf, GatherRigError *error);
bool gltf_read_buffers(Gltf *gltf, GatherRigResolver *resolver, void *user, GatherRigError *error);

bool gltf_is_data_uri(const char *uri);

// The default scene, or NULL.
cJSON *gltf_scene(const Gltf *gltf);

// A member, or NULL; the object may be NULL too.
cJSON *gltf_get(const cJSON *object, const char *key);

// The value as an index below `count`, or GLTF_NONE.
int32_t gltf_index(const cJSON *value, int32_t count);

// The value as a count of bytes or elements: `absent` if it is NULL, and -1 if it is no such count.
int64_t gltf_size(const cJSON *value, int64_t absent);

// Whether it is an array of exactly `count` numbers within RIG_NUMBER_MAX.
bool gltf_floats(const cJSON *array, float *values, int count);
