// Inverse kinematics for an arm or a leg.
#pragma once

#include "libgatherrig/maths.h"

// `turns` and `places` are those of the upper bone, the lower bone and the end, in one space. The
// end keeps its turn, and the middle joint stays on the side where it was. `hinge` is where a
// straight limb bends to, in the upper bone's T-pose axes. The bones lengthen by up to
// `stretch_max`, and only if they must. Returns by how much they did.
float reach_for(vec3s target, vec3s hinge, float stretch_max, versors turns[3], vec3s places[3]);
