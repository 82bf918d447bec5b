// Puts a body pose on a skeleton with other proportions and another rest pose.
#pragma once

#include "libgatherrig/pose/control_rig.h"

typedef struct {
    float scale;        // from model space to metres
    float player_scale; // the player's height over the standard figure's
    float stretch_max;
    bool with_ik;
} Sizing;

// Sets the locals of the bones that the rig drives. The pose's numbers must be finite.
void retarget(const ControlRig *rig, const Sizing *sizing, const GatherBodyPose *pose,
              GatherRigLocal *locals);

// Inverse kinematics for an arm or a leg.
//
// `turns` and `places` are those of the upper bone, the lower bone and the end, in one space. The
// end keeps its turn, and the middle joint stays on the side where it was. `hinge` is where a
// straight limb bends to, in the upper bone's T-pose axes. The bones lengthen by up to
// `stretch_max`, and only if they must. Returns by how much they did.
float solve_two_bone_ik(vec3s target, vec3s hinge, float stretch_max, versors turns[3],
                        vec3s places[3]);
