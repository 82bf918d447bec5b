// Finds the humanoid in a skeleton that does not declare one.
//
// Names only propose. The limbs are the chains of bones that their names fit best, and the trunk is
// whatever joins the limbs. So "LeftShoulder" is a collarbone in one rig and an upper arm in the
// next, and a bone called "root" can be the hips.
#pragma once

#include "libgatherrig/skeleton/skeleton.h"

// Assigns every part that it can find. It fails only for want of memory.
bool detect_humanoid(GatherRigSkeleton *skeleton, GatherRigError *error);
