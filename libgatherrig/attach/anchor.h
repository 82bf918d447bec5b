// The anchors that every humanoid has.
#pragma once

#include "libgatherrig/skeleton/skeleton.h"

// A part's own anchor, in its bone's space. Where the skeleton lacks the part, the one above
// serves. The skeleton must have a figure.
AnchorBone anchor_of_part(const GatherRigSkeleton *skeleton, GatherBone part);

// An item in the fist, from the hand's own anchor.
mat4s anchor_grip(GatherHand side);
