// The built-in motion: each action is a loop, posed by inverse kinematics.
#pragma once

#include "gather/pose.h"

#define WALK_SPEED_M_PER_S 1.2
#define RUN_SPEED_M_PER_S 3.2

// Where a chop or a blow of the pickaxe lands: this far ahead of the player.
#define SWING_DISTANCE_M 1.15

typedef enum {
    ACTION_IDLE,
    ACTION_WALK,
    ACTION_RUN,
    ACTION_WAVE,
    ACTION_CHOP,
    ACTION_MINE,
    ACTION_FISH,
    ACTION_COUNT
} Action;

float action_seconds(Action action);

// `phase` runs from 0 up to 1. In the actions from ACTION_CHOP on, the right hand holds the tool.
void action_pose(Action action, float phase, GatherBodyPose *body);
