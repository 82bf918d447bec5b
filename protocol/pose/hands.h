// Packs a hand pose for its way from the server, and unpacks it.
#pragma once

#include "gather/pose.h"
#include "protocol/pose/types.h"

// As pose_body_is_valid. The head and the palms count only while they are active.
bool pose_hands_are_valid(const GatherHandPose *hands);

// Packs a valid hand pose, and returns the size.
size_t pose_hands_pack(const GatherHandPose *hands, uint8_t bytes[POSE_PACKED_SIZE_MAX]);

// Fills the whole of `hands`; what is not active is at the origin, unturned. Returns false if the
// bytes end too soon.
bool pose_hands_unpack(PackedPose packed, GatherHandPose *hands);
