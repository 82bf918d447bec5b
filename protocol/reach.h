// The part of a pose that the rules look at: a player's head, hands and feet at one moment.
#pragma once

#include "gather/pose.h"

// In root space. The hands' rotations are too: they are not relative to the forearms.
typedef struct {
    uint32_t time_ms; // of the capture, on the pose clock
    float head[3];
    GatherTransform hands[GATHER_HAND_COUNT];
    GatherGrip grips[GATHER_HAND_COUNT];
    float feet[2][3]; // both at the origin if the pose has no legs
} Reach;
