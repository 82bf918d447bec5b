#include "gltf/document.h"

#include "base/text.h"

#include <errno.h>
#include <sodium/utils.h>
#include <stdlib.h>
#include <string.h>

#define GLB_MAGIC 0x46546c67u
#define GLB_CHUNK_JSON 0x4e4f534au
#define GLB_CHUNK_BIN 0x004e4942u
#define GLB_HEADER_SIZE 12
#define GLB_CHUNK_HEADER_SIZE 8

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define BASE64_MARK ";base64,"

cJSON *gltf_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

cJSON *gltf_extension(const cJSON *object, const char *name) {
    return gltf_get(gltf_get(object, "extensions"), name);
}

const char *gltf_text(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(gltf_get(object, key));
    return text ? text : "";
}

int32_t gltf_index(const cJSON *value, int32_t count) {
    double number = cJSON_GetNumberValue(value);
    return number >= 0 && number < count && number == floor(number) ? (int32_t)number : GLTF_NONE;
}

int64_t gltf_count(const cJSON *object, const char *key, int64_t absent) {
    const cJSON *value = gltf_get(object, key);
    return value ? gltf_index(value, INT32_MAX) : absent;
}

bool gltf_floats(const cJSON *array, float *values, int count) {
    if (!cJSON_IsArray(array) || cJSON_GetArraySize(array) != count) {
        return false;
    }
    for (const cJSON *item = array->child; item; item = item->next) {
        double number = cJSON_GetNumberValue(item);
        if (!(fabs(number) <= GLTF_NUMBER_MAX)) {
            return false;
        }
        *values++ = (float)number;
    }
    return true;
}

void *gltf_allocate(size_t count, size_t size, Error *error) {
    void *block = calloc(MAX_OF(count, 1), size);
    if (!block) {
        error_set(error, "out of memory");
    }
    return block;
}

static uint32_t read_u32(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static bool is_glb(const void *bytes, size_t size) {
    return size >= sizeof(uint32_t) && read_u32(bytes) == GLB_MAGIC;
}

bool gltf_is_one(const void *bytes, size_t size) {
    const char *text = bytes;
    size_t at = 0;
    while (at < size && text[at] && strchr(BYTE_ORDER_MARK " \t\r\n", text[at])) {
        at++;
    }
    return is_glb(bytes, size) || (at < size && text[at] == '{');
}

static bool split_chunks(const uint8_t *bytes, size_t size, GltfBytes *text, GltfBytes *binary,
                         Error *error) {
    if (size < GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE) {
        return error_set(error, "the GLB is truncated: %zu bytes are too few for its header", size);
    }
    if (read_u32(bytes + 4) != 2) {
        return error_set(error, "the GLB has version %u; only 2 is supported", read_u32(bytes + 4));
    }
    size_t length = read_u32(bytes + 8);
    if (length > size) {
        return error_set(error,
                         "the GLB is truncated: its header says %zu bytes, but there are %zu",
                         length, size);
    }
    *text = (GltfBytes){0};
    for (size_t at = GLB_HEADER_SIZE; at + GLB_CHUNK_HEADER_SIZE <= length;) {
        GltfBytes chunk = {.data = bytes + at + GLB_CHUNK_HEADER_SIZE,
                           .size = read_u32(bytes + at)};
        uint32_t type = read_u32(bytes + at + 4);
        if (chunk.size > length - at - GLB_CHUNK_HEADER_SIZE) {
            return error_set(error, "the GLB's chunk at byte %zu has a length of %zu, past the end",
                             at, chunk.size);
        }
        if (type == GLB_CHUNK_JSON && at == GLB_HEADER_SIZE) {
            *text = chunk;
        } else if (type == GLB_CHUNK_BIN && !binary->data) {
            *binary = chunk;
        }
        at += GLB_CHUNK_HEADER_SIZE + chunk.size;
    }
    return text->data || error_set(error, "the GLB does not start with a JSON chunk");
}

static bool parse(Gltf *gltf, GltfBytes text, Error *error) {
    if (text.size > GLTF_JSON_SIZE_MAX) {
        return error_set(error, "the JSON is larger than %u MiB", GLTF_JSON_SIZE_MAX >> 20);
    }
    if (text_count_json_values((const char *)text.data, text.size) > GLTF_JSON_VALUES_MAX) {
        return error_set(error, "the JSON is too large: it has more than the limit of %d values",
                         GLTF_JSON_VALUES_MAX);
    }
    const char *start = (const char *)text.data;
    const char *end = start;
    // cJSON gives NULL for both kinds of failure, and its allocation hooks belong to the game.
    errno = 0;
    gltf->json = cJSON_ParseWithLengthOpts(start, text.size, &end, false);
    if (!gltf->json && errno == ENOMEM) {
        return error_set(error, "out of memory");
    }
    if (!gltf->json) {
        return error_set(error,
                         "the JSON is malformed, cut short or nested over %d deep, at byte %zu",
                         CJSON_NESTING_LIMIT, (size_t)(end - start));
    }
    const char *version = gltf_text(gltf_get(gltf->json, "asset"), "version");
    if (!version[0]) {
        return error_set(error, "the JSON is not glTF: it has no asset.version");
    }
    return version[0] == '2' ||
           error_set(error, "glTF version %s is not supported; only 2 is", version);
}

static bool list(Gltf *gltf, const char *key, GltfList *out, Error *error) {
    const cJSON *array = gltf_get(gltf->json, key);
    if (array && !cJSON_IsArray(array)) {
        return error_set(error, "\"%s\" is not an array", key);
    }
    out->items = gltf_allocate(cJSON_GetArraySize(array), sizeof(cJSON *), error);
    if (!out->items) {
        return false;
    }
    for (cJSON *item = array ? array->child : NULL; item; item = item->next) {
        if (!cJSON_IsObject(item)) {
            return error_set(error, "%s[%d] is not an object", key, out->count);
        }
        out->items[out->count++] = item;
    }
    return true;
}

cJSON *gltf_scene(const Gltf *gltf) {
    const cJSON *scenes = gltf_get(gltf->json, "scenes");
    int index = (int)gltf_count(gltf->json, "scene", 0);
    cJSON *scene = cJSON_IsArray(scenes) ? cJSON_GetArrayItem(scenes, index) : NULL;
    return cJSON_IsObject(scene) ? scene : NULL;
}

static bool read_floats(const Gltf *gltf, int32_t node, const char *key, float *values, int count,
                        Error *error) {
    const cJSON *array = gltf_get(gltf->node_list.items[node], key);
    return !array || gltf_floats(array, values, count) ||
           error_set(error, "node %d (\"%s\"): its %s must be %d finite numbers", node,
                     gltf->nodes[node].name, key, count);
}

static bool read_transform(Gltf *gltf, int32_t index, Error *error) {
    GltfNode *node = &gltf->nodes[index];
    node->rotation = glms_quat_identity();
    node->scale = glms_vec3_one();
    node->has_matrix = gltf_get(gltf->node_list.items[index], "matrix") != NULL;
    if (!read_floats(gltf, index, "translation", node->translation.raw, 3, error) ||
        !read_floats(gltf, index, "rotation", node->rotation.raw, 4, error) ||
        !read_floats(gltf, index, "scale", node->scale.raw, 3, error) ||
        !read_floats(gltf, index, "matrix", (float *)&node->local, 16, error)) {
        return false;
    }
    node->rotation = glms_quat_normalize(node->rotation);
    if (!node->has_matrix) {
        node->local = gltf_compose(node->translation, node->rotation, node->scale);
    }
    return true;
}

static bool read_reference(const Gltf *gltf, int32_t node, const char *key, int32_t count,
                           int32_t *index, Error *error) {
    const cJSON *value = gltf_get(gltf->node_list.items[node], key);
    *index = gltf_index(value, count);
    return !value || *index != GLTF_NONE ||
           error_set(error, "node %d (\"%s\"): its %s is out of range", node,
                     gltf->nodes[node].name, key);
}

static bool adopt_children(Gltf *gltf, int32_t node, Error *error) {
    const cJSON *children = gltf_get(gltf->node_list.items[node], "children");
    const char *name = gltf->nodes[node].name;
    if (children && !cJSON_IsArray(children)) {
        return error_set(error, "node %d (\"%s\"): its children are not an array", node, name);
    }
    const cJSON *item;
    cJSON_ArrayForEach(item, children) {
        int32_t child = gltf_index(item, gltf->node_list.count);
        if (child == GLTF_NONE) {
            return error_set(error, "node %d (\"%s\"): a child is out of range; there are %d nodes",
                             node, name, gltf->node_list.count);
        }
        if (gltf->nodes[child].parent != GLTF_NONE) {
            return error_set(error, "node %d has two parents, %d and %d: a cycle or a shared child",
                             child, gltf->nodes[child].parent, node);
        }
        gltf->nodes[child].parent = node;
    }
    return true;
}

static bool fail_ancestry(const Gltf *gltf, int32_t node, Error *error) {
    int32_t at = node;
    for (int32_t steps = 0; steps < gltf->node_list.count && at != GLTF_NONE; steps++) {
        at = gltf->nodes[at].parent;
    }
    if (at == GLTF_NONE) {
        return error_set(error, "node %d is nested more than %d deep", node, GLTF_DEPTH_MAX);
    }
    return error_set(error, "node %d (\"%s\") is its own ancestor: the children form a cycle", at,
                     gltf->nodes[at].name);
}

static bool place_node(Gltf *gltf, int32_t node, Error *error) {
    mat4s world = glms_mat4_identity();
    int depth = 0;
    for (int32_t at = node; at != GLTF_NONE; at = gltf->nodes[at].parent) {
        if (++depth > GLTF_DEPTH_MAX) {
            return fail_ancestry(gltf, node, error);
        }
        world = glms_mat4_mul(gltf->nodes[at].local, world);
        gltf->nodes[node].shown |= gltf->nodes[at].shown;
    }
    gltf->nodes[node].world = world;
    return true;
}

// Marks the nodes that the scene lists, from which place_node marks those below.
static void show_scene(Gltf *gltf) {
    const cJSON *roots = gltf_get(gltf_scene(gltf), "nodes");
    for (int32_t i = 0; i < gltf->node_list.count; i++) {
        gltf->nodes[i].shown = !cJSON_IsArray(roots) || !roots->child;
    }
    const cJSON *root;
    cJSON_ArrayForEach(root, roots) {
        int32_t node = gltf_index(root, gltf->node_list.count);
        if (node != GLTF_NONE) {
            gltf->nodes[node].shown = true;
        }
    }
}

static bool read_nodes(Gltf *gltf, Error *error) {
    int32_t count = gltf->node_list.count;
    if (count > GLTF_NODES_MAX) {
        return error_set(error, "there are %d nodes, more than the limit of %d", count,
                         GLTF_NODES_MAX);
    }
    gltf->nodes = gltf_allocate(count, sizeof *gltf->nodes, error);
    if (!gltf->nodes) {
        return false;
    }
    bool read = true;
    for (int32_t i = 0; i < count && read; i++) {
        GltfNode *node = &gltf->nodes[i];
        *node =
            (GltfNode){.name = gltf_text(gltf->node_list.items[i], "name"), .parent = GLTF_NONE};
        read = read_transform(gltf, i, error) &&
               read_reference(gltf, i, "mesh", gltf->meshes.count, &node->mesh, error) &&
               read_reference(gltf, i, "skin", gltf->skins.count, &node->skin, error);
    }
    for (int32_t i = 0; i < count && read; i++) {
        read = adopt_children(gltf, i, error);
    }
    show_scene(gltf);
    for (int32_t i = 0; i < count && read; i++) {
        read = place_node(gltf, i, error);
    }
    return read;
}

static bool is_data_uri(const char *uri) {
    return strncmp(uri, "data:", strlen("data:")) == 0;
}

// Sets a buffer's bytes, which must cover the length that it declares.
static bool fill_buffer(Gltf *gltf, int32_t index, const void *data, size_t size, Error *error) {
    GltfBytes *buffer = &gltf->buffers[index];
    if (size < buffer->size) {
        return error_set(error, "buffer %d is truncated: it has %zu of its %zu bytes", index, size,
                         buffer->size);
    }
    buffer->data = data;
    return true;
}

static bool decode_data_uri(Gltf *gltf, int32_t index, const char *uri, Error *error) {
    const char *mark = strstr(uri, BASE64_MARK);
    const char *digits = mark ? mark + strlen(BASE64_MARK) : "";
    size_t length = strcspn(digits, "="); // not every exporter pads
    size_t size = length / 4 * 3 + 2;
    uint8_t *decoded = gltf->buffers[index].decoded = gltf_allocate(size, 1, error);
    if (!decoded) {
        return false;
    }
    if (!mark || sodium_base642bin(decoded, size, digits, length, NULL, &size, NULL,
                                   sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0) {
        return error_set(error, "buffer %d: its data URI is not base64", index);
    }
    return fill_buffer(gltf, index, decoded, size, error);
}

static bool read_buffer(Gltf *gltf, int32_t index, Error *error) {
    const cJSON *json = gltf->buffer_list.items[index];
    int64_t length = gltf_count(json, "byteLength", -1);
    if (length < 0) {
        return error_set(error, "buffer %d has no valid byteLength", index);
    }
    gltf->buffers[index].size = (size_t)length;
    const char *uri = gltf_text(json, "uri");
    if (is_data_uri(uri)) {
        return decode_data_uri(gltf, index, uri, error);
    }
    if (uri[0] || index > 0) {
        return true;
    }
    return gltf->binary.data
               ? fill_buffer(gltf, index, gltf->binary.data, gltf->binary.size, error)
               : error_set(error, "buffer 0 has no URI, and the file has no binary chunk");
}

// The buffer that the range lies in, or GLTF_NONE.
static int32_t buffer_around(const Gltf *gltf, const cJSON *range) {
    int32_t buffer = gltf_index(gltf_get(range, "buffer"), gltf->buffer_list.count);
    int64_t offset = gltf_count(range, "byteOffset", 0);
    int64_t length = gltf_count(range, "byteLength", -1);
    bool inside = buffer != GLTF_NONE && offset >= 0 && length >= 0 &&
                  offset + length <= (int64_t)gltf->buffers[buffer].size;
    return inside ? buffer : GLTF_NONE;
}

static bool read_buffers(Gltf *gltf, Error *error) {
    gltf->buffers = gltf_allocate(gltf->buffer_list.count, sizeof(GltfBytes), error);
    gltf->decompressed = gltf_allocate(gltf->views.count, sizeof(GltfBytes), error);
    bool read = gltf->buffers && gltf->decompressed;
    for (int32_t i = 0; i < gltf->buffer_list.count && read; i++) {
        read = read_buffer(gltf, i, error);
    }
    for (int32_t i = 0; i < gltf->views.count && read; i++) {
        read = buffer_around(gltf, gltf->views.items[i]) != GLTF_NONE ||
               error_set(error, "bufferView %d is out of range of its buffer", i);
    }
    return read;
}

static bool fetch_buffer(Gltf *gltf, int32_t index, Error *error) {
    const char *uri = gltf_text(gltf->buffer_list.items[index], "uri");
    if (!uri[0]) {
        gltf->obstacle = GLTF_OBSTACLE_UNSUPPORTED;
        return error_set(error, "buffer %d has no URI, so its bytes are nowhere", index);
    }
    size_t size = 0;
    bool asks = gltf->resolver && !gltf->buffers[index].requested;
    const void *data = asks ? gltf->resolver(gltf->user, uri, &size) : NULL;
    gltf->buffers[index].requested = true;
    if (!data) {
        gltf->obstacle = GLTF_OBSTACLE_MISSING_FILE;
        return error_set(error, "it needs the file \"%s\", which cannot be read from its folder",
                         uri);
    }
    return fill_buffer(gltf, index, data, size, error);
}

const uint8_t *gltf_range(Gltf *gltf, const cJSON *range, size_t *size, Error *error) {
    int32_t buffer = buffer_around(gltf, range);
    if (buffer == GLTF_NONE) {
        error_set(error, "a compressed bufferView is out of range of its buffer");
        return NULL;
    }
    if (!gltf->buffers[buffer].data && !fetch_buffer(gltf, buffer, error)) {
        return NULL;
    }
    *size = (size_t)gltf_count(range, "byteLength", 0);
    return gltf->buffers[buffer].data + gltf_count(range, "byteOffset", 0);
}

bool gltf_open(Gltf *gltf, const void *bytes, size_t size, GltfResolver *resolver, void *user,
               Error *error) {
    *gltf = (Gltf){.resolver = resolver, .user = user};
    if (size == 0) {
        return error_set(error, "the file is empty");
    }
    if (size > GLTF_FILE_SIZE_MAX) {
        return error_set(error, "the file is larger than %u MiB", GLTF_FILE_SIZE_MAX >> 20);
    }
    GltfBytes text = {.data = bytes, .size = size};
    bool has_text = is_glb(bytes, size)
                        ? split_chunks(bytes, size, &text, &gltf->binary, error)
                        : text_is_valid(bytes, size) ||
                              error_set(error, "the file has no GLB header, and is not UTF-8 text; "
                                               "if it is a .gltf, save it as UTF-8");
    return has_text && parse(gltf, text, error) && list(gltf, "nodes", &gltf->node_list, error) &&
           list(gltf, "meshes", &gltf->meshes, error) && list(gltf, "skins", &gltf->skins, error) &&
           list(gltf, "accessors", &gltf->accessors, error) &&
           list(gltf, "bufferViews", &gltf->views, error) &&
           list(gltf, "buffers", &gltf->buffer_list, error) && read_nodes(gltf, error) &&
           read_buffers(gltf, error);
}

void gltf_close(Gltf *gltf) {
    for (int32_t i = 0; gltf->buffers && i < gltf->buffer_list.count; i++) {
        free(gltf->buffers[i].decoded);
    }
    for (int32_t i = 0; gltf->decompressed && i < gltf->views.count; i++) {
        free(gltf->decompressed[i].decoded);
    }
    free(gltf->buffers);
    free(gltf->decompressed);
    free(gltf->nodes);
    free(gltf->node_list.items);
    free(gltf->meshes.items);
    free(gltf->skins.items);
    free(gltf->accessors.items);
    free(gltf->views.items);
    free(gltf->buffer_list.items);
    cJSON_Delete(gltf->json);
}

static bool check_self_contained(const Gltf *gltf, const char *key, Error *error) {
    const cJSON *items = gltf_get(gltf->json, key);
    const cJSON *item;
    cJSON_ArrayForEach(item, items) {
        const char *uri = cJSON_GetStringValue(gltf_get(item, "uri"));
        if (uri && !is_data_uri(uri)) {
            return error_set(error,
                             "it needs the file \"%s\"; export it as a GLB with its %s embedded",
                             uri, key);
        }
    }
    return true;
}

static size_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

static uint8_t *write_u32(uint8_t *at, size_t value) {
    for (int i = 0; i < 4; i++) {
        *at++ = (uint8_t)(value >> 8 * i);
    }
    return at;
}

static uint8_t *write_chunk(uint8_t *at, uint32_t type, const void *data, size_t size,
                            int padding) {
    at = write_u32(write_u32(at, padded(size)), type);
    memset(at, padding, padded(size));
    memcpy(at, data, size);
    return at + padded(size);
}

void *gltf_write_glb(const Gltf *gltf, size_t *size, Error *error) {
    if (!check_self_contained(gltf, "buffers", error) ||
        !check_self_contained(gltf, "images", error)) {
        return NULL;
    }
    char *text = cJSON_PrintUnformatted(gltf->json);
    if (!text) {
        error_set(error, "out of memory");
        return NULL;
    }
    const GltfBytes *binary = &gltf->binary;
    *size = GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE + padded(strlen(text)) +
            (binary->size > 0 ? GLB_CHUNK_HEADER_SIZE + padded(binary->size) : 0);
    uint8_t *file = gltf_allocate(*size, 1, error);
    if (file) {
        uint8_t *at = write_u32(write_u32(write_u32(file, GLB_MAGIC), 2), *size);
        at = write_chunk(at, GLB_CHUNK_JSON, text, strlen(text), ' ');
        if (binary->size > 0) {
            write_chunk(at, GLB_CHUNK_BIN, binary->data, binary->size, 0);
        }
    }
    cJSON_free(text);
    return file;
}
