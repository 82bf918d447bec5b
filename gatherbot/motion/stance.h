// A body described as an animator would: where the hips, hands and feet are. The limbs follow.
#pragma once

#include "gather/pose.h"

// In root space, for the standard figure; angles in radians. Pairs are left, then right.
typedef struct {
    float hips[3];
    float lean;  // of the back, forwards
    float twist; // of the back, to the left
    float nod;   // of the head, downwards
    float look;  // of the head, to the left
    float hands[GATHER_HAND_COUNT][3];
    float thumbs[GATHER_HAND_COUNT][3]; // the way that each points, and so a held tool
    float feet[GATHER_HAND_COUNT][3];
    float heels[GATHER_HAND_COUNT]; // how far each is raised
} Stance;

// Standing at ease.
Stance stance_at_ease(void);

// A hand or a foot that is out of reach stops short.
void stance_to_body(const Stance *stance, GatherBodyPose *body);
