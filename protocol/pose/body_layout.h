// What packing and unpacking a body must agree on: its first byte, and the size of each step.
#pragma once

#include "protocol/pose/body.h"
#include "protocol/pose/triple.h"

enum {
    BODY_COARSE = 0x01,
    BODY_PARTS_AT = 1, // three bits of GATHER_POSE_* flags
    BODY_PARTS_MASK = GATHER_POSE_TOES | GATHER_POSE_FINGERS | GATHER_POSE_FACE,
    BODY_STRETCH_AT = 4, // three bits that pick one of BODY_STRETCHES
    BODY_STRETCH_MASK = 7,
    BODY_HAS_GRIPS = 0x80,
    BODY_FLAG_BITS = 8,

    BODY_CORE_BONES = GATHER_BONE_LEFT_TOES, // those before it are in every body
    BODY_PLACES = 4                          // hips, head, left hand, right hand
};

#define BODY_HIPS_HEIGHT_M 0.875f // the hips travel as an offset from here
#define BODY_MINOR_STEPS 256.0f   // of toes, eyes and jaw

// A body that is too bent to fit has the steps of its rotations stretched by one of these.
static const float BODY_STRETCHES[BODY_STRETCH_MASK + 1] = {1, 1.25f, 1.5f, 2, 4, 8, 16, 128};

typedef struct {
    float steps_per_m;
    unsigned width_bits;          // of a rotation
    float steps[BODY_CORE_BONES]; // to a unit of a rotation's projection
} BodyPrecision;

// A bone's steps follow the length of what it moves.
static const BodyPrecision BODY_PRECISIONS[POSE_DETAIL_COUNT] = {
    [POSE_DETAIL_FINE] = {2048,
                          TRIPLE_WIDTH_BITS,
                          {
                              4096, 4096, 4096, 4096, 2048, 2048, // hips to head
                              4096, 4096, 2048, 2048,             // shoulder to hand
                              4096, 4096, 2048, 2048,             //
                              4096, 2048, 1024,                   // upper leg to foot
                              4096, 2048, 1024,                   //
                          }},
    [POSE_DETAIL_COARSE] = {64,
                            TRIPLE_SHORT_WIDTH_BITS,
                            {
                                32, 24, 24, 24, 16, 16, // hips to head
                                24, 40, 32, 16,         // shoulder to hand
                                24, 40, 32, 16,         //
                                40, 40, 16,             // upper leg to foot
                                40, 40, 16,             //
                            }},
};

typedef struct {
    uint32_t part;
    GatherBone first;
    GatherBone last;
} BodyMinorPart;

static const BodyMinorPart BODY_MINOR_PARTS[] = {
    {GATHER_POSE_TOES, GATHER_BONE_LEFT_TOES, GATHER_BONE_RIGHT_TOES},
    {GATHER_POSE_FACE, GATHER_BONE_LEFT_EYE, GATHER_BONE_JAW},
};

// The optional part that a bone belongs to, or 0.
static inline uint32_t body_part_of(int bone) {
    if (bone < BODY_CORE_BONES) {
        return 0;
    }
    if (bone <= GATHER_BONE_RIGHT_TOES) {
        return GATHER_POSE_TOES;
    }
    return bone < GATHER_BONE_LEFT_EYE ? GATHER_POSE_FINGERS : GATHER_POSE_FACE;
}

// In bytes, grips aside.
static inline size_t body_size_max(PoseDetail detail, uint32_t parts) {
    if (detail == POSE_DETAIL_COARSE) {
        return POSE_COARSE_SIZE_MAX;
    }
    return parts & GATHER_POSE_FINGERS ? POSE_FINGERS_SIZE_MAX : POSE_FINE_SIZE_MAX;
}
