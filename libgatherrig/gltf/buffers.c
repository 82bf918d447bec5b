// Finds the bytes of each glTF buffer, and checks that the views lie inside them.
#include "libgatherrig/fail.h"
#include "libgatherrig/gltf/document.h"

#define BASE64_MARK ";base64,"

bool gltf_is_data_uri(const char *uri) {
    return strncmp(uri, "data:", strlen("data:")) == 0;
}

static bool decode_data_uri(const char *uri, int32_t index, GltfBuffer *buffer,
                            GatherRigError *error) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *at = strstr(uri, BASE64_MARK);
    if (!at) {
        return rig_fail(error, "buffer %d: its data URI is not base64", index);
    }
    buffer->data = buffer->decoded = rig_allocate(strlen(at), 1, error);
    uint32_t bits = 0;
    int bit_count = 0;
    for (at += strlen(BASE64_MARK); buffer->decoded && *at && *at != '='; at++) {
        const char *digit = strchr(DIGITS, *at);
        if (!digit) {
            return rig_fail(error, "buffer %d: its data URI is not base64", index);
        }
        bits = bits << 6 | (uint32_t)(digit - DIGITS);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            buffer->decoded[buffer->size++] = (uint8_t)(bits >> bit_count);
        }
    }
    return buffer->decoded != NULL;
}

static bool read_buffer(Gltf *gltf, int32_t index, GatherRigResolver *resolver, void *user,
                        GatherRigError *error) {
    const cJSON *json = gltf->buffer_list.items[index];
    GltfBuffer *buffer = &gltf->buffers[index];
    const char *uri = cJSON_GetStringValue(gltf_get(json, "uri"));
    if (uri && gltf_is_data_uri(uri)) {
        if (!decode_data_uri(uri, index, buffer, error)) {
            return false;
        }
    } else if (uri && resolver) {
        buffer->data = resolver(user, uri, &buffer->size);
    } else if (!uri && index == 0) {
        *buffer = gltf->binary;
        if (!buffer->data) {
            return rig_fail(error, "buffer 0 has no URI, and the file has no binary chunk");
        }
    }
    int64_t length = gltf_size(gltf_get(json, "byteLength"), -1);
    if (length < 0) {
        return rig_fail(error, "buffer %d has no valid byteLength", index);
    }
    if (buffer->data && buffer->size < (size_t)length) {
        return rig_fail(error, "buffer %d is truncated: it has %zu of its %zu bytes", index,
                        buffer->size, (size_t)length);
    }
    buffer->size = (size_t)length;
    return true;
}

static bool check_view(const Gltf *gltf, int32_t index, GatherRigError *error) {
    const cJSON *view = gltf->views.items[index];
    int32_t buffer = gltf_index(gltf_get(view, "buffer"), gltf->buffer_list.count);
    int64_t offset = gltf_size(gltf_get(view, "byteOffset"), 0);
    int64_t length = gltf_size(gltf_get(view, "byteLength"), -1);
    return (buffer != GLTF_NONE && offset >= 0 && length >= 0 &&
            offset + length <= (int64_t)gltf->buffers[buffer].size) ||
           rig_fail(error, "bufferView %d is out of range of its buffer", index);
}

bool gltf_read_buffers(Gltf *gltf, GatherRigResolver *resolver, void *user, GatherRigError *error) {
    gltf->buffers = rig_allocate(gltf->buffer_list.count, sizeof *gltf->buffers, error);
    bool read = gltf->buffers != NULL;
    for (int32_t i = 0; i < gltf->buffer_list.count && read; i++) {
        read = read_buffer(gltf, i, resolver, user, error);
    }
    for (int32_t i = 0; i < gltf->views.count && read; i++) {
        read = check_view(gltf, i, error);
    }
    return read;
}
