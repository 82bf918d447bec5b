// The last step of reading a skeleton: stand it up, face it to +Z, and scale it to 1.6 m.
#pragma once

#include "libgatherrig/skeleton/skeleton.h"

// A box around a model's meshes, in the file's space.
typedef struct {
    bool known;
    vec3s min;
    vec3s max;
} Bounds;

// Sets the model space, each bone's matrices, and a humanoid's figure.
bool measure_skeleton(GatherRigSkeleton *skeleton, Bounds bounds, GatherRigError *error);

// Whether it is a humanoid whose rest pose has the head and the feet on one side of the hips.
bool measure_is_folded(GatherRigSkeleton *skeleton);
