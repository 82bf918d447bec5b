// Poses made from other poses: by interpolation, and by forward kinematics. This is maths alone,
// with no part in a client, so the bots use it too.
#pragma once

#include "gather/pose.h"

// Each changes `to`. A fraction of 0 gives `from`, 1 leaves it, and more carries the motion on.
// Rotations are blended the short way.
void pose_maths_blend_bodies(const GatherBodyPose *from, GatherBodyPose *to, float fraction);
void pose_maths_blend_hands(const GatherHandPose *from, GatherHandPose *to, float fraction);

// Where a joint lies in root space, given the hips and the rotations, on the reference skeleton of
// base/humanoid.h. The second sets the body's head and hands in that way.
void pose_maths_joint(const GatherBodyPose *body, GatherBone bone, float position[3]);
void pose_maths_place_joints(GatherBodyPose *body);

// What a headset and controllers would have given, for this body.
void pose_maths_hands_of_body(const GatherBodyPose *body, float height_m, GatherHandPose *hands);
