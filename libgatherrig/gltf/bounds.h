// Measures a glTF model as a renderer would draw it.
#pragma once

#include "libgatherrig/gltf/document.h"
#include "libgatherrig/skeleton/measure.h"

// The box around the skinned meshes at rest, so that a sword or a hat adds nothing to an avatar's
// height. If there are none, the box around all meshes. The skins' joints must be in range.
bool bounds_of_gltf(const Gltf *gltf, Bounds *bounds, GatherRigError *error);
