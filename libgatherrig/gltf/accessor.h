// Reads the elements of a glTF accessor as floats.
#pragma once

#include "libgatherrig/gltf/document.h"

typedef struct {
    const cJSON *json;   // NULL if there is no accessor
    const uint8_t *data; // NULL also if it is compressed, or in a file that is not at hand
    size_t count;
    size_t stride;
    int width; // components in an element
    int type;
    bool normalized;
} Accessor;

// `index` is the JSON value that refers to it, or NULL. It fails if the elements overrun their
// view.
bool accessor_open(const Gltf *gltf, const cJSON *index, int width, Accessor *accessor,
                   GatherRigError *error);

void accessor_read(const Accessor *accessor, size_t element, float *values);
