// Where a glTF file keeps its fitting.
#pragma once

#include "gatherrig/fitting.h"
#include "libgatherrig/gltf/document.h"

// The node that has the fit baked in.
#define FITTING_WRAPPER "EquipmentWrapper"

// Hyperscape's tools nest the metadata under this key of `extras`.
#define FITTING_KEY "hyperscape"

// The metadata in the `extras` of a scene or a node, nested or not, or NULL.
cJSON *fitting_metadata(const cJSON *owner);
