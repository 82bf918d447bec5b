// A canned animation, for a player whose tracking is not shown. It makes body poses, so
// that libgatherrig can put it on any avatar.
#pragma once

#include "gather/pose.h"

// What the upper body does. The legs follow the speed.
typedef enum {
    ACTION_IDLE,
    ACTION_GUARD, // with a weapon drawn
    ACTION_SWING,
    ACTION_FISH,
    ACTION_PICK,
    ACTION_COUNT
} CannedAction;

// One player's place in it. A zeroed one stands still.
typedef struct {
    double time_s;
    float stride; // in radians
    float walking;
    float weights[ACTION_COUNT];
} Animation;

// Changes of action and of speed are eased.
void animation_advance(Animation *animation, CannedAction action, float speed_m_per_s,
                       float elapsed_s);

// Fills in all of `pose`. Of its positions, only that of the hips is meant to be used.
void animation_pose(const Animation *animation, float height_m, bool left_handed,
                    GatherBodyPose *pose);

// Puts walking legs under a body that was made from a headset and controllers.
void animation_walk(const Animation *animation, GatherBodyPose *pose);
