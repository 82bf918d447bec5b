// The humanoid's bones by side. GatherHand stands for the side, of legs too.
#pragma once

#include "gather/pose.h"

#define LIMB_BONES_MIN 3
#define FINGER_COUNT 5
#define FINGER_JOINTS 3

// The twin, on `side`, of a bone of the left.
static inline GatherBone sided(GatherBone left, GatherHand side) {
    int to_right = 1;
    if (left >= GATHER_BONE_LEFT_SHOULDER && left <= GATHER_BONE_LEFT_HAND) {
        to_right = GATHER_BONE_RIGHT_SHOULDER - GATHER_BONE_LEFT_SHOULDER;
    } else if (left >= GATHER_BONE_LEFT_UPPER_LEG && left <= GATHER_BONE_LEFT_FOOT) {
        to_right = GATHER_BONE_RIGHT_UPPER_LEG - GATHER_BONE_LEFT_UPPER_LEG;
    } else if (left >= GATHER_BONE_LEFT_THUMB_METACARPAL &&
               left <= GATHER_BONE_LEFT_LITTLE_DISTAL) {
        to_right = FINGER_COUNT * FINGER_JOINTS;
    }
    return (GatherBone)(side == GATHER_HAND_LEFT ? left : left + to_right);
}

// Fingers count from the thumb, and joints from the hand.
static inline GatherBone finger_bone(GatherHand side, int finger, int joint) {
    return sided((GatherBone)(GATHER_BONE_LEFT_THUMB_METACARPAL + finger * FINGER_JOINTS + joint),
                 side);
}

// The sign of X on that side.
static inline float outward(GatherHand side) {
    return side == GATHER_HAND_LEFT ? 1.0f : -1.0f;
}

static inline GatherHand other_side(GatherHand side) {
    return side == GATHER_HAND_LEFT ? GATHER_HAND_RIGHT : GATHER_HAND_LEFT;
}
