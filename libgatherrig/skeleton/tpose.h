// Brings a humanoid from whatever pose its file rests in to the T-pose, from which poses count.
#pragma once

#include "libgatherrig/skeleton/skeleton.h"

// Sets each bone's `tpose` from its `rest_model`. VRM requires a T-pose, and is taken at its word.
void tpose_straighten(GatherRigSkeleton *skeleton);
