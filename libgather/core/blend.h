// Poses made from other poses. Rotations are blended the short way.
#pragma once

#include "gather/pose.h"

// Each changes `to`. A fraction of 0 gives `from`, 1 leaves it, and more carries the motion on.
void blend_bodies(const GatherBodyPose *from, GatherBodyPose *to, float fraction);
void blend_hands(const GatherHandPose *from, GatherHandPose *to, float fraction);
