#include "libgatherrig/gltf/glb.h"

#include "libgatherrig/fail.h"

static bool check_self_contained(const Gltf *gltf, const char *key, GatherRigError *error) {
    const cJSON *items = gltf_get(gltf->json, key);
    const cJSON *item;
    cJSON_ArrayForEach(item, items) {
        const char *uri = cJSON_GetStringValue(gltf_get(item, "uri"));
        if (uri && !gltf_is_data_uri(uri)) {
            return rig_fail(error,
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

void *glb_write(const Gltf *gltf, size_t *size, GatherRigError *error) {
    if (!check_self_contained(gltf, "buffers", error) ||
        !check_self_contained(gltf, "images", error)) {
        return NULL;
    }
    char *text = cJSON_PrintUnformatted(gltf->json);
    if (!text) {
        rig_fail_memory(error);
        return NULL;
    }
    const GltfBuffer *binary = &gltf->binary;
    *size = GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE + padded(strlen(text)) +
            (binary->size > 0 ? GLB_CHUNK_HEADER_SIZE + padded(binary->size) : 0);
    uint8_t *file = rig_allocate(*size, 1, error);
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
