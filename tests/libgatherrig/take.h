// A made-up BVH clip.
#pragma once

#include "gatherrig/clip.h"

#define TAKE_JOINTS (GATHER_BONE_RIGHT_TOES + 1)
#define TAKE_FRAME_S 0.02
#define TAKE_FRAMES 100

// The standard figure in inches, which walks along +X at 1 m/s with its arms down.
typedef struct {
    bool lead_in;   // a T-pose comes first
    bool arms_down; // in the rest pose, and not by the channels
} RigTake;

GatherRigClip *rig_fixture_clip(RigTake take, float height_m);
