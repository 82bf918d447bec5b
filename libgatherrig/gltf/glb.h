// Writes a glTF document as one GLB file.
#pragma once

#include "libgatherrig/gltf/document.h"

// Returns the file, which the caller frees, or NULL. It refuses a document that needs other files.
void *glb_write(const Gltf *gltf, size_t *size, GatherRigError *error);
