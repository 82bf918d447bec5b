// Which bodies and hand poses may travel.
#pragma once

#include "gather/pose.h"
#include "protocol/pose/types.h"

enum {
    POSE_HANDS_HEAD_ACTIVE = 1,
    POSE_HANDS_ACTIVE = 2,
    POSE_HANDS_DRAWN = 4
};

// The optional part that a bone belongs to, or 0.
uint32_t pose_part_of(int bone);

// The three flags of a hand pose, as they travel.
uint8_t pose_hands_flags(const GatherHandPose *hands);
void pose_hands_set_flags(GatherHandPose *hands, uint32_t flags);

// Whether every value that would travel is finite and within reach, and every rotation is of about
// unit length. The head and the palms of a hand pose count only while they are active.
bool pose_body_is_valid(const GatherBodyPose *body);
bool pose_hands_are_valid(const GatherHandPose *hands);

// `slack_m` allows for the rounding of a place that has been coded.
bool pose_place_is_valid(const float position[3], float slack_m);
