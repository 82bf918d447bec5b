// The VRM 1.0 humanoid: each bone's name and parent, and the proportions of a standard figure.
#pragma once

#include "gather/pose.h"

#define HUMANOID_HEIGHT_M 1.6f

typedef struct {
    const char *name;
    GatherBone parent;
    bool required;     // by VRM, of every avatar
    float offset_m[3]; // from the parent, in the standard figure's T-pose
} HumanoidBone;

const HumanoidBone *humanoid_bone(GatherBone bone);

// The bone with exactly this name, or GATHER_BONE_NONE.
GatherBone humanoid_find(const char *name);

// The standard figure in its T-pose, holding nothing.
void humanoid_rest_pose(GatherBodyPose *pose);

// The bone's rotation with those of all its ancestors.
void humanoid_rotation_in_root_space(const GatherBodyPose *body, GatherBone bone,
                                     float rotation[4]);

// Where the bone's joint is, on the standard figure.
void humanoid_position_in_root_space(const GatherBodyPose *body, GatherBone bone,
                                     float position[3]);
