// Names one of a sender's frames, at one level, in 16 bits: a crowd has a million pairs of sender
// and receiver. From the top, it has the low 11 bits of the frame's number, a flag and the level.
#pragma once

#include "protocol/pose/delta.h"

typedef uint16_t FrameRef;

enum {
    REF_LEVEL = 0x0f,
    REF_FLAG = 0x10, // what it means is up to the owner
    REF_NUMBER_AT = 5,
    REF_NUMBER_MASK = 0x7ff,
    LEVEL_UNSENT = REF_LEVEL // only the announcement has told of this frame
};

_Static_assert((int)POSE_LEVEL_MAX < LEVEL_UNSENT, "it is no level");

static inline FrameRef ref_to(uint32_t number, unsigned level) {
    return (FrameRef)(number << REF_NUMBER_AT | level);
}

// How many frames `number` comes after the one referred to.
static inline uint32_t frames_since(FrameRef ref, uint32_t number) {
    return (number - (ref >> REF_NUMBER_AT)) & REF_NUMBER_MASK;
}
