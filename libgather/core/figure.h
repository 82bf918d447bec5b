// Where the joints of a body lie, given its hips and the rotations of its bones. This is maths
// alone, with no part in a client, so the bots use it too.
#pragma once

#include "gather/pose.h"

// These two take the body for the standard figure.
void figure_joint(const GatherBodyPose *body, GatherBone bone, float position[3]);
void figure_place_joints(GatherBodyPose *body); // sets the head and the hands

// What a headset and controllers would have given, for this body.
void figure_hand_pose(const GatherBodyPose *body, float height_m, GatherHandPose *hands);
