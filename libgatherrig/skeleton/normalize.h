// The last step of reading a skeleton: stand it up, face it to +Z, scale it to 1.6 m, and find its
// T-pose.
#pragma once

#include "libgatherrig/skeleton/skeleton.h"

// Sets the model space, each bone's matrices, and a humanoid's control rig. `mesh_height` is along
// the up axis, in the file's units; with 0, a humanoid's height is estimated from its bones.
bool normalize_skeleton(GatherRigSkeleton *skeleton, float mesh_height, GatherRigError *error);

// Which of the file's axes, from 0 to 2, the skeleton stands along.
int normalize_up_axis(GatherRigSkeleton *skeleton);

// Whether it is a humanoid whose rest pose has the head and the feet on one side of the hips.
bool normalize_is_folded(GatherRigSkeleton *skeleton);
