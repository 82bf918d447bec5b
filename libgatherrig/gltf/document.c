#include "libgatherrig/gltf/document.h"

#include "libgatherrig/fail.h"
#include "libgatherrig/limits.h"

#include <stdlib.h>

cJSON *gltf_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

int64_t gltf_size(const cJSON *value, int64_t absent) {
    if (!value) {
        return absent;
    }
    double number = cJSON_GetNumberValue(value);
    return number >= 0 && number <= INT32_MAX && number == floor(number) ? (int64_t)number : -1;
}

int32_t gltf_index(const cJSON *value, int32_t count) {
    int64_t index = gltf_size(value, GLTF_NONE);
    return index < count ? (int32_t)index : GLTF_NONE;
}

bool gltf_floats(const cJSON *array, float *values, int count) {
    if (!cJSON_IsArray(array) || cJSON_GetArraySize(array) != count) {
        return false;
    }
    for (const cJSON *item = array->child; item; item = item->next) {
        double number = cJSON_GetNumberValue(item);
        if (!(fabs(number) <= RIG_NUMBER_MAX)) {
            return false;
        }
        *values++ = (float)number;
    }
    return true;
}

static uint32_t read_u32(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

bool gltf_is_binary(const void *bytes, size_t size) {
    return size >= sizeof(uint32_t) && read_u32(bytes) == GLB_MAGIC;
}

static bool split_chunks(const uint8_t *bytes, size_t size, GltfBuffer *text, GltfBuffer *binary,
                         GatherRigError *error) {
    if (size < GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE) {
        return rig_fail(error, "the GLB is truncated: %zu bytes are too few for its header", size);
    }
    if (read_u32(bytes + 4) != 2) {
        return rig_fail(error, "the GLB has version %u; only 2 is supported", read_u32(bytes + 4));
    }
    size_t length = read_u32(bytes + 8);
    if (length > size) {
        return rig_fail(error, "the GLB is truncated: its header says %zu bytes, but there are %zu",
                        length, size);
    }
    *text = (GltfBuffer){0};
    for (size_t at = GLB_HEADER_SIZE; at + GLB_CHUNK_HEADER_SIZE <= length;) {
        GltfBuffer chunk = {.data = bytes + at + GLB_CHUNK_HEADER_SIZE,
                            .size = read_u32(bytes + at)};
        uint32_t type = read_u32(bytes + at + 4);
        if (chunk.size > length - at - GLB_CHUNK_HEADER_SIZE) {
            return rig_fail(error, "the GLB's chunk at byte %zu has a length of %zu, past the end",
                            at, chunk.size);
        }
        if (type == GLB_CHUNK_JSON && at == GLB_HEADER_SIZE) {
            *text = chunk;
        } else if (type == GLB_CHUNK_BIN && !binary->data) {
            *binary = chunk;
        }
        at += GLB_CHUNK_HEADER_SIZE + chunk.size;
    }
    return text->data || rig_fail(error, "the GLB does not start with a JSON chunk");
}

static bool parse(Gltf *gltf, GltfBuffer text, GatherRigError *error) {
    if (text.size > RIG_JSON_SIZE_MAX) {
        return rig_fail(error, "the JSON is larger than %u MiB", RIG_JSON_SIZE_MAX >> 20);
    }
    const char *start = (const char *)text.data;
    const char *end = start;
    gltf->json = cJSON_ParseWithLengthOpts(start, text.size, &end, false);
    if (!gltf->json) {
        return rig_fail(error,
                        "the JSON is malformed, cut short or nested over %d deep, at byte %zu",
                        CJSON_NESTING_LIMIT, (size_t)(end - start));
    }
    const char *version = cJSON_GetStringValue(gltf_get(gltf_get(gltf->json, "asset"), "version"));
    if (!version) {
        return rig_fail(error, "the JSON is not glTF: it has no asset.version");
    }
    return version[0] == '2' ||
           rig_fail(error, "glTF version %s is not supported; only 2 is", version);
}

static bool list(Gltf *gltf, const char *key, GltfList *out, GatherRigError *error) {
    const cJSON *array = gltf_get(gltf->json, key);
    if (array && !cJSON_IsArray(array)) {
        return rig_fail(error, "\"%s\" is not an array", key);
    }
    out->items = rig_allocate(cJSON_GetArraySize(array), sizeof(cJSON *), error);
    if (!out->items) {
        return false;
    }
    for (cJSON *item = array ? array->child : NULL; item; item = item->next) {
        if (!cJSON_IsObject(item)) {
            return rig_fail(error, "%s[%d] is not an object", key, out->count);
        }
        out->items[out->count++] = item;
    }
    return true;
}

bool gltf_open(Gltf *gltf, const void *bytes, size_t size, GatherRigResolver *resolver, void *user,
               GatherRigError *error) {
    *gltf = (Gltf){0};
    if (size == 0) {
        return rig_fail(error, "the file is empty");
    }
    if (size > RIG_FILE_SIZE_MAX) {
        return rig_fail(error, "the file is larger than %u MiB", RIG_FILE_SIZE_MAX >> 20);
    }
    GltfBuffer text = {.data = bytes, .size = size};
    if (gltf_is_binary(bytes, size) && !split_chunks(bytes, size, &text, &gltf->binary, error)) {
        return false;
    }
    return parse(gltf, text, error) && list(gltf, "nodes", &gltf->node_list, error) &&
           list(gltf, "meshes", &gltf->meshes, error) && list(gltf, "skins", &gltf->skins, error) &&
           list(gltf, "accessors", &gltf->accessors, error) &&
           list(gltf, "bufferViews", &gltf->views, error) &&
           list(gltf, "buffers", &gltf->buffer_list, error) && gltf_read_nodes(gltf, error) &&
           gltf_read_buffers(gltf, resolver, user, error);
}

void gltf_close(Gltf *gltf) {
    for (int32_t i = 0; gltf->buffers && i < gltf->buffer_list.count; i++) {
        free(gltf->buffers[i].decoded);
    }
    free(gltf->buffers);
    free(gltf->nodes);
    free(gltf->node_list.items);
    free(gltf->meshes.items);
    free(gltf->skins.items);
    free(gltf->accessors.items);
    free(gltf->views.items);
    free(gltf->buffer_list.items);
    cJSON_Delete(gltf->json);
}

cJSON *gltf_scene(const Gltf *gltf) {
    const cJSON *scenes = gltf_get(gltf->json, "scenes");
    int64_t index = gltf_size(gltf_get(gltf->json, "scene"), 0);
    cJSON *scene = cJSON_IsArray(scenes) ? cJSON_GetArrayItem(scenes, (int)index) : NULL;
    return cJSON_IsObject(scene) ? scene : NULL;
}
