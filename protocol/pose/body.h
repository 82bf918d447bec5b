// Packs a body into a hundred bytes or so, and unpacks it. Nothing here allocates.
#pragma once

#include "gather/pose.h"
#include "protocol/pose/types.h"

typedef enum {
    POSE_DETAIL_FINE,
    POSE_DETAIL_COARSE, // for bodies far away: no toes, fingers or face
    POSE_DETAIL_COUNT
} PoseDetail;

// Whether every value that would travel is finite and within reach, and every rotation is of about
// unit length.
bool pose_body_is_valid(const GatherBodyPose *body);

// Packs a valid body, and returns the size.
size_t pose_body_pack(const GatherBodyPose *body, PoseDetail detail,
                      uint8_t bytes[POSE_PACKED_SIZE_MAX]);

// Fills the whole of `body`, with unit rotations. Returns false if the bytes end too soon.
bool pose_body_unpack(PackedPose packed, GatherBodyPose *body);

// Checks a stranger's packed body, at a fraction of the cost of unpacking it. Returns its size less
// any trailing bytes, or 0 if it is cut short, too long or out of reach.
size_t pose_body_check(PackedPose packed);

PoseDetail pose_body_detail(PackedPose packed);

// The optional part that a bone belongs to, or 0.
uint32_t pose_part_of(int bone);
