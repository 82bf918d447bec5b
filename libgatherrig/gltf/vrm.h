// The humanoid that a VRM file declares.
#pragma once

#include "libgatherrig/gltf/document.h"

// Sets the format, and each part's node or GLTF_NONE. Plain glTF declares none.
bool vrm_read_humanoid(const Gltf *gltf, GatherRigFormat *format, int32_t nodes[GATHER_BONE_COUNT],
                       GatherRigError *error);
