// The binary part of an update: where every body and every carried thing is to be drawn.
// page/src/bridge/frame.ts reads it.
//
// It is a run of bodies, each made of little-endian 32-bit words:
//   FrameBody
//   for our figure, a matrix for each of FRAME_FIGURE_BONES;
//   for an avatar file, the matrix of its scene and then a GatherRigLocal for each of its bones
//   a FrameThing for each thing that it carries
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "gatherrig/gatherrig.h"

#define FRAME_FIGURE_BONES (GATHER_BONE_RIGHT_FOOT + 1)

// The player id of the body in the fitting room.
#define FRAME_MANNEQUIN 0

typedef struct {
    uint32_t player_id;
    int32_t asset;   // ASSET_NONE for our figure
    uint32_t driver; // a GatherDriver
    uint32_t drawn;
    float position[3];
    float yaw;
    float crown[3];
    uint32_t bone_count;
    uint32_t thing_count;
} FrameBody;

typedef struct {
    uint32_t table;  // GATHER_TABLE_ITEMS or GATHER_TABLE_COSMETICS
    uint32_t number; // 0 for an arrow that is no item, and for the item being fitted
    uint32_t carry;  // a GatherRigCarry
    float matrix[16];
} FrameThing;

typedef ARRAY(FrameThing) FrameThings;

// Fills in the crown and the counts of `body`. Matrices are relative to `origin`.
void frame_append_body(Buffer *frame, FrameBody body, GatherRigAvatar *avatar,
                       const GatherRigSkeleton *skeleton, const double origin[3],
                       const FrameThings *things);
