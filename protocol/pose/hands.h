// Packs a hand pose for its way from the server, and unpacks it.
#pragma once

#include "gather/pose.h"
#include "protocol/pose/types.h"

enum {
    POSE_HANDS_HEAD_ACTIVE = 1,
    POSE_HANDS_ACTIVE = 2,
    POSE_HANDS_DRAWN = 4
};

// The three flags as the byte that they travel in, both ways.
uint8_t pose_hands_flags(const GatherHandPose *hands);
void pose_hands_set_flags(GatherHandPose *hands, uint32_t flags);

// As pose_body_is_valid. The head and the palms count only while they are active.
bool pose_hands_are_valid(const GatherHandPose *hands);

// Packs a valid hand pose, and returns the size.
size_t pose_hands_pack(const GatherHandPose *hands, uint8_t bytes[POSE_PACKED_SIZE_MAX]);

// Fills the whole of `hands`; what is not active is at the origin, unturned. Returns false if the
// bytes end too soon.
bool pose_hands_unpack(PackedPose packed, GatherHandPose *hands);
