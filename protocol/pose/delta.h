// Codes a frame as its difference from a *baseline*: an earlier frame that the other end is known
// to have. Nothing here allocates. docs/protocol.md has the bits.
//
// A *level* of accuracy rounds every channel to a multiple of its step. All receivers of one level
// hold the same integers, so one coded frame serves all of them that share a baseline, and errors
// never build up.
#pragma once

#include "protocol/pose/bits.h"
#include "protocol/pose/frame.h"

enum {
    POSE_LEVEL_MAX = 12,
    POSE_DELTA_SIZE_MAX = 768 // with the writer's spare word
};

typedef struct {
    const PoseFrame *frame; // NULL if there is none, and the frame is self-contained
    unsigned level;         // at which the other end has it
    unsigned age;           // how many frames earlier it probably is
} PoseBaseline;

// About the worst joint's error at this level, in millimetres.
static inline int pose_level_step(unsigned level) {
    static const uint8_t STEPS[POSE_LEVEL_MAX + 1] = {1,  3,  4,  5,  8,  11, 15,
                                                      23, 33, 47, 67, 95, 135};
    return STEPS[level];
}

// The coarsest level whose error is within 3 mm, or 0.1 degrees as seen from this far, and the
// finest within arm's length. Each level reaches twice the squared distance of the one before, so
// the level is a float's exponent.
static inline unsigned pose_level_at(float distance_squared_mm) {
    float doublings = distance_squared_mm * (1 / 1.46e6f);
    int32_t bits;
    memcpy(&bits, &doublings, sizeof bits);
    int exponent = (bits >> 23) - 127;
    return exponent < -1 ? 0 : (unsigned)MIN_OF(MAX_OF(exponent, 1), POSE_LEVEL_MAX);
}

// Both frames must be at level 0, or else be the very frames that were read.
void pose_delta_write(BitWriter *writer, const PoseFrame *frame, unsigned level,
                      PoseBaseline baseline);

// Returns false if the bits end too soon or make no sense. It reads no more than was written.
bool pose_delta_read(BitReader *reader, PoseFrame *frame, PoseBaseline baseline);
