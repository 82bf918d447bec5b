// Reads a glTF accessor as floats, however it is stored: quantized, interleaved, sparse, or
// compressed by meshoptimizer.
#pragma once

#include "gltf/document.h"

typedef struct {
    float *values; // element by element; the caller frees them, also after a failure
    size_t count;  // of elements
} GltfArray;

// `index` is the JSON value that refers to the accessor. With NULL, `values` stays NULL. `width` is
// the number of components that an element must have: 1, 3, 4 or 16.
bool gltf_read_accessor(Gltf *gltf, const cJSON *index, int width, GltfArray *array, Error *error);

// The `min` and `max` that an accessor of three components declares, in the units of its values.
bool gltf_declared_box(const Gltf *gltf, const cJSON *index, vec3s ends[2]);
