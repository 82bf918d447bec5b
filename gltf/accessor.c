#include "gltf/accessor.h"

#include <assert.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#define MESHOPT_STRIDE_MAX 256
#define MESHOPT_UNKNOWN_VERSION (-1) // what each of its decoders returns for a newer stream

enum {
    TYPE_BYTE = 5120,
    TYPE_UNSIGNED_BYTE,
    TYPE_SHORT,
    TYPE_UNSIGNED_SHORT,
    TYPE_UNSIGNED_INT = 5125,
    TYPE_FLOAT
};

typedef struct {
    int64_t type;
    bool normalized;
    int width;
} ElementFormat;

typedef int MeshoptDecoder(void *out, size_t count, size_t stride, const uint8_t *in, size_t size);
typedef void MeshoptFilter(void *elements, size_t count, size_t stride);

// meshoptimizer asserts what it needs of counts and strides, so these two check them first.
static MeshoptDecoder *find_decoder(const char *mode, int64_t count, int64_t stride) {
    if (strcmp(mode, "ATTRIBUTES") == 0) {
        bool fits = stride > 0 && stride <= MESHOPT_STRIDE_MAX && stride % 4 == 0;
        return fits ? meshopt_decodeVertexBuffer : NULL;
    }
    if (stride != 2 && stride != 4) {
        return NULL;
    }
    if (strcmp(mode, "TRIANGLES") == 0) {
        return count % 3 == 0 ? meshopt_decodeIndexBuffer : NULL;
    }
    return strcmp(mode, "INDICES") == 0 ? meshopt_decodeIndexSequence : NULL;
}

static bool find_filter(const char *name, int64_t stride, MeshoptFilter **filter) {
    *filter = NULL;
    if (strcmp(name, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8)) {
        *filter = meshopt_decodeFilterOct;
    } else if (strcmp(name, "QUATERNION") == 0 && stride == 8) {
        *filter = meshopt_decodeFilterQuat;
    } else if (strcmp(name, "EXPONENTIAL") == 0 && stride % 4 == 0) {
        *filter = meshopt_decodeFilterExp;
    }
    return *filter || !name[0] || strcmp(name, "NONE") == 0;
}

static bool decompress(Gltf *gltf, int32_t view, const cJSON *json, Error *error) {
    int64_t count = gltf_count(json, "count", -1);
    int64_t stride = gltf_count(json, "byteStride", -1);
    MeshoptDecoder *decoder = find_decoder(gltf_text(json, "mode"), count, stride);
    MeshoptFilter *filter;
    if (count < 1 || !decoder || !find_filter(gltf_text(json, "filter"), stride, &filter)) {
        return error_set(
            error, "bufferView %d has an invalid meshopt mode, filter, count or stride", view);
    }
    if (count * stride > (int64_t)(GLTF_DECOMPRESSED_MAX - gltf->decompressed_size)) {
        gltf->obstacle = GLTF_OBSTACLE_UNSUPPORTED;
        return error_set(error, "it decompresses to more than %u MiB", GLTF_DECOMPRESSED_MAX >> 20);
    }
    size_t size = (size_t)(count * stride);
    size_t packed_size;
    const uint8_t *packed = gltf_range(gltf, json, &packed_size, error);
    uint8_t *bytes = packed ? gltf_allocate(size, 1, error) : NULL;
    if (!bytes) {
        return false;
    }
    gltf->decompressed_size += size;
    int result = decoder(bytes, (size_t)count, (size_t)stride, packed, packed_size);
    if (result != 0) {
        free(bytes);
        if (result != MESHOPT_UNKNOWN_VERSION) {
            return error_set(error, "the meshopt data of bufferView %d is damaged", view);
        }
        gltf->obstacle = GLTF_OBSTACLE_UNSUPPORTED;
        return error_set(error, "its meshopt compression is of a version that this build cannot "
                                "decode; pack it with gltfpack -c or -cc, without -cz or -ce khr");
    }
    if (filter) {
        filter(bytes, (size_t)count, (size_t)stride);
    }
    gltf->decompressed[view] = (GltfBytes){.data = bytes, .size = size, .decoded = bytes};
    return true;
}

static const uint8_t *view_bytes(Gltf *gltf, int32_t view, size_t *size, Error *error) {
    const cJSON *json = gltf->views.items[view];
    const cJSON *meshopt = gltf_extension(json, "EXT_meshopt_compression");
    meshopt = meshopt ? meshopt : gltf_extension(json, "KHR_meshopt_compression");
    if (!meshopt) {
        return gltf_range(gltf, json, size, error);
    }
    if (!gltf->decompressed[view].data && !decompress(gltf, view, meshopt, error)) {
        return NULL;
    }
    *size = gltf->decompressed[view].size;
    return gltf->decompressed[view].data;
}

// 0 for a type that glTF lacks.
static int64_t component_size(int64_t type) {
    if (type == TYPE_UNSIGNED_INT || type == TYPE_FLOAT) {
        return 4;
    }
    if (type == TYPE_SHORT || type == TYPE_UNSIGNED_SHORT) {
        return 2;
    }
    return type == TYPE_BYTE || type == TYPE_UNSIGNED_BYTE;
}

// A normalized integer is a share of its type's largest value. A signed type has one value to
// spare, which also means -1.
static float dequantize(float stored, ElementFormat format) {
    static const float LARGEST[] = {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX};
    bool scaled =
        format.normalized && format.type >= TYPE_BYTE && format.type <= TYPE_UNSIGNED_SHORT;
    return scaled ? fmaxf(stored / LARGEST[format.type - TYPE_BYTE], -1) : stored;
}

// glTF is little-endian, as every platform that we build for is.
static float load_component(const uint8_t *at, int64_t type) {
    union {
        uint32_t bits;
        float real;
    } value = {0};
    memcpy(&value, at, (size_t)component_size(type));
    switch (type) {
    case TYPE_BYTE:
        return (int8_t)value.bits;
    case TYPE_SHORT:
        return (int16_t)value.bits;
    case TYPE_FLOAT:
        return value.real;
    default:
        return (float)value.bits;
    }
}

// `source` names a `bufferView` and a `byteOffset`: it is an accessor, or a half of a sparse one.
static bool read_elements(Gltf *gltf, int32_t accessor, const cJSON *source, ElementFormat format,
                          GltfArray *array, Error *error) {
    int32_t view = gltf_index(gltf_get(source, "bufferView"), gltf->views.count);
    if (view == GLTF_NONE) {
        return error_set(error, "accessor %d names a bufferView that is out of range", accessor);
    }
    size_t size;
    const uint8_t *bytes = view_bytes(gltf, view, &size, error);
    if (!bytes) {
        return false;
    }
    int64_t step = component_size(format.type);
    int64_t stride = gltf_count(gltf->views.items[view], "byteStride", step * format.width);
    int64_t offset = gltf_count(source, "byteOffset", 0);
    if (step == 0 || stride < step * format.width || offset < 0 ||
        offset + ((int64_t)array->count - 1) * stride + step * format.width > (int64_t)size) {
        return error_set(error,
                         "accessor %d is out of range of its bufferView, or of an unusable type",
                         accessor);
    }
    array->values = gltf_allocate(array->count * format.width, sizeof(float), error);
    for (size_t i = 0; i < array->count && array->values; i++) {
        const uint8_t *at = bytes + offset + (int64_t)i * stride;
        for (int j = 0; j < format.width; j++, at += step) {
            array->values[i * format.width + j] =
                dequantize(load_component(at, format.type), format);
        }
    }
    return array->values != NULL;
}

// Overwrites the elements that a sparse accessor lists.
static bool apply_sparse(Gltf *gltf, int32_t accessor, const cJSON *sparse, ElementFormat format,
                         GltfArray *array, Error *error) {
    const cJSON *index_source = gltf_get(sparse, "indices");
    ElementFormat index_format = {gltf_count(index_source, "componentType", 0), false, 1};
    int64_t count = gltf_count(sparse, "count", -1);
    if (count < 0 || count > (int64_t)array->count) {
        return error_set(error, "accessor %d has an invalid sparse count", accessor);
    }
    GltfArray indices = {.count = (size_t)count};
    GltfArray changes = {.count = (size_t)count};
    bool read = read_elements(gltf, accessor, index_source, index_format, &indices, error) &&
                read_elements(gltf, accessor, gltf_get(sparse, "values"), format, &changes, error);
    assert(!read || (indices.values && changes.values));
    for (size_t i = 0; i < indices.count && read; i++) {
        if (indices.values[i] >= 0 && indices.values[i] < (float)array->count) {
            memcpy(&array->values[(size_t)indices.values[i] * format.width],
                   &changes.values[i * format.width], format.width * sizeof(float));
        } else {
            read =
                error_set(error, "accessor %d has a sparse index that is out of range", accessor);
        }
    }
    free(indices.values);
    free(changes.values);
    return read;
}

static ElementFormat format_of(const cJSON *accessor, int width) {
    return (ElementFormat){gltf_count(accessor, "componentType", 0),
                           cJSON_IsTrue(gltf_get(accessor, "normalized")), width};
}

bool gltf_read_accessor(Gltf *gltf, const cJSON *index, int width, GltfArray *array, Error *error) {
    static const char *const TYPES[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    assert(width > 0 && width < (int)COUNT_OF(TYPES) && TYPES[width]);
    *array = (GltfArray){0};
    if (!index) {
        return true;
    }
    int32_t accessor = gltf_index(index, gltf->accessors.count);
    if (accessor == GLTF_NONE) {
        return error_set(error, "a mesh or skin names an accessor that is out of range");
    }
    const cJSON *json = gltf->accessors.items[accessor];
    int64_t count = gltf_count(json, "count", -1);
    if (count < 0 ||
        (gltf_get(json, "type") && strcmp(gltf_text(json, "type"), TYPES[width]) != 0)) {
        return error_set(error, "accessor %d must have a count, and the type %s", accessor,
                         TYPES[width]);
    }
    if (count * width > GLTF_ACCESSOR_NUMBERS_MAX) {
        gltf->obstacle = GLTF_OBSTACLE_UNSUPPORTED;
        return error_set(error, "accessor %d has more than %u numbers", accessor,
                         GLTF_ACCESSOR_NUMBERS_MAX);
    }
    array->count = (size_t)count;
    ElementFormat format = format_of(json, width);
    if (!gltf_get(json, "bufferView")) {
        // It is all zeros, but for what `sparse` lists.
        array->values = gltf_allocate(array->count * width, sizeof(float), error);
    } else if (!read_elements(gltf, accessor, json, format, array, error)) {
        return false;
    }
    const cJSON *sparse = gltf_get(json, "sparse");
    return array->values && (!sparse || apply_sparse(gltf, accessor, sparse, format, array, error));
}

bool gltf_declared_box(const Gltf *gltf, const cJSON *index, vec3s ends[2]) {
    int32_t accessor = gltf_index(index, gltf->accessors.count);
    const cJSON *json = accessor == GLTF_NONE ? NULL : gltf->accessors.items[accessor];
    if (!gltf_floats(gltf_get(json, "min"), ends[0].raw, 3) ||
        !gltf_floats(gltf_get(json, "max"), ends[1].raw, 3)) {
        return false;
    }
    // They are given as stored, so `normalized` has yet to be applied.
    for (int i = 0; i < 6; i++) {
        ends[i / 3].raw[i % 3] = dequantize(ends[i / 3].raw[i % 3], format_of(json, 3));
    }
    return true;
}
