// Puts a body pose on a figure with other proportions and another rest pose.
#pragma once

#include "libgatherrig/pose/figure.h"

typedef struct {
    float scale;        // from model space to metres
    float player_scale; // the player's height over the standard figure's
    float stretch_max;
    bool with_ik;
} Sizing;

// Sets the locals of the bones that the figure drives. The pose's numbers must be finite.
void retarget(const Figure *figure, const Sizing *sizing, const GatherBodyPose *pose,
              GatherRigLocal *locals);
