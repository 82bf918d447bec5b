// Where the joints of the standard figure lie, given the rotations of its bones.
#pragma once

#include "gather/pose.h"

// Sets the head and the hands from the hips and the rotations, for a figure of this height.
void figure_place_joints(GatherBodyPose *body, float height_m);
