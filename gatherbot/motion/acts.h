// The built-in motion: each act is a loop of stances.
#pragma once

#include "gatherbot/motion/stance.h"

#define WALK_SPEED_M_PER_S 1.2
#define RUN_SPEED_M_PER_S 3.2

// Where a chop or a blow of the pickaxe lands: this far ahead of the player.
#define SWING_DISTANCE_M 1.15

typedef enum {
    ACT_IDLE,
    ACT_WALK,
    ACT_RUN,
    ACT_WAVE,
    ACT_CHOP,
    ACT_MINE,
    ACT_FISH,
    ACT_COUNT
} Act;

float act_seconds(Act act);

// `phase` runs from 0 up to 1. In the acts from ACT_CHOP on, the right hand holds the tool.
void act_pose(Act act, float phase, GatherBodyPose *body);
