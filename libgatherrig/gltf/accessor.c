#include "libgatherrig/gltf/accessor.h"

#include "libgatherrig/fail.h"

enum {
    TYPE_BYTE = 5120,
    TYPE_UNSIGNED_BYTE,
    TYPE_SHORT,
    TYPE_UNSIGNED_SHORT,
    TYPE_FLOAT = 5126
};

static int size_of(int type) {
    if (type < TYPE_BYTE || type > TYPE_UNSIGNED_SHORT) {
        return type == TYPE_FLOAT ? 4 : 0;
    }
    return type < TYPE_SHORT ? 1 : 2;
}

bool accessor_open(const Gltf *gltf, const cJSON *index, int width, Accessor *accessor,
                   GatherRigError *error) {
    *accessor = (Accessor){.width = width};
    if (!index) {
        return true;
    }
    int32_t at = gltf_index(index, gltf->accessors.count);
    if (at == GLTF_NONE) {
        return rig_fail(error, "a mesh or skin names an accessor that is out of range");
    }
    const cJSON *json = accessor->json = gltf->accessors.items[at];
    if (!gltf_get(json, "bufferView")) {
        return true;
    }
    int32_t view_at = gltf_index(gltf_get(json, "bufferView"), gltf->views.count);
    const cJSON *view = view_at == GLTF_NONE ? NULL : gltf->views.items[view_at];
    accessor->type = (int)gltf_size(gltf_get(json, "componentType"), 0);
    accessor->normalized = cJSON_IsTrue(gltf_get(json, "normalized"));
    int64_t size = size_of(accessor->type) * width;
    int64_t stride = gltf_size(gltf_get(view, "byteStride"), size);
    int64_t offset = gltf_size(gltf_get(json, "byteOffset"), 0);
    int64_t count = gltf_size(gltf_get(json, "count"), -1);
    if (size == 0 || stride < size || offset < 0 || count < 0 ||
        offset + (count - 1) * stride + size > gltf_size(gltf_get(view, "byteLength"), -1)) {
        return rig_fail(
            error, "accessor %d is out of range of its bufferView, or of an unusable type", at);
    }
    const uint8_t *data = gltf->buffers[gltf_size(gltf_get(view, "buffer"), 0)].data;
    accessor->data = data ? data + gltf_size(gltf_get(view, "byteOffset"), 0) + offset : NULL;
    accessor->count = (size_t)count;
    accessor->stride = (size_t)stride;
    return true;
}

static float read_component(const uint8_t *at, int type, bool normalized) {
    switch (type) {
    case TYPE_BYTE:
        return (float)(int8_t)at[0] / (normalized ? INT8_MAX : 1);
    case TYPE_UNSIGNED_BYTE:
        return (float)at[0] / (normalized ? UINT8_MAX : 1);
    case TYPE_SHORT:
        return (float)(int16_t)(at[0] | at[1] << 8) / (normalized ? INT16_MAX : 1);
    case TYPE_UNSIGNED_SHORT:
        return (float)(at[0] | at[1] << 8) / (normalized ? UINT16_MAX : 1);
    default: {
        float value;
        memcpy(&value, at, sizeof value);
        return value;
    }
    }
}

void accessor_read(const Accessor *accessor, size_t element, float *values) {
    const uint8_t *at = accessor->data + element * accessor->stride;
    for (int i = 0; i < accessor->width; i++, at += size_of(accessor->type)) {
        values[i] = read_component(at, accessor->type, accessor->normalized);
    }
}
