// Three small integers: how both a position and a rotation are packed.
//
// A rotation is its stereographic projection, xyz / (1 + w). Any three numbers are then a unit
// quaternion, so a packed one needs no check, and unpacking takes no square root. Small turns give
// small numbers, and a triple travels with its own width, so a body pays for how bent it is.
#pragma once

#include "protocol/pose/bits.h"

#include <math.h>

enum {
    TRIPLE_WIDTH_BITS = 4,
    TRIPLE_SHORT_WIDTH_BITS = 3 // for coarse rotations
};

typedef struct {
    int32_t axis[3];
} Triple;

static inline Triple triple_from_vector(const float vector[3], float steps_per_unit) {
    return (Triple){{(int32_t)lrintf(vector[0] * steps_per_unit),
                     (int32_t)lrintf(vector[1] * steps_per_unit),
                     (int32_t)lrintf(vector[2] * steps_per_unit)}};
}

static inline void triple_to_vector(Triple triple, float step, float vector[3]) {
    vector[0] = (float)triple.axis[0] * step;
    vector[1] = (float)triple.axis[1] * step;
    vector[2] = (float)triple.axis[2] * step;
}

// `rotation` need not be of unit length. Both q and -q give the same triple.
static inline Triple triple_from_rotation(const float rotation[4], float steps_per_unit) {
    const float *q = rotation;
    float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    return triple_from_vector(q, steps_per_unit / (q[3] + copysignf(length, q[3])));
}

static inline void triple_to_rotation(Triple triple, float step, float rotation[4]) {
    float p[3];
    triple_to_vector(triple, step, p);
    float scale = 2.0f / (1.0f + p[0] * p[0] + p[1] * p[1] + p[2] * p[2]);
    rotation[0] = p[0] * scale;
    rotation[1] = p[1] * scale;
    rotation[2] = p[2] * scale;
    rotation[3] = scale - 1.0f;
}

static inline void triple_write(BitWriter *writer, Triple triple, unsigned width_bits) {
    unsigned width = MAX_OF(bits_needed(triple.axis[0]), bits_needed(triple.axis[1]));
    width = MAX_OF(width, bits_needed(triple.axis[2]));
    uint64_t mask = bits_mask(width);
    uint64_t word = (uint64_t)triple.axis[2] & mask;
    word = word << width | ((uint64_t)triple.axis[1] & mask);
    word = word << width | ((uint64_t)triple.axis[0] & mask);
    bits_write(writer, word << width_bits | width, width_bits + 3 * width);
}

static inline Triple triple_read(BitReader *reader, unsigned width_bits) {
    uint64_t word = bits_peek(reader);
    unsigned width = (unsigned)(word & bits_mask(width_bits));
    word >>= width_bits;
    reader->at += width_bits + 3 * width;
    return (Triple){{bits_signed(word, width), bits_signed(word >> width, width),
                     bits_signed(word >> 2 * width, width)}};
}

static inline void triple_skip(BitReader *reader, unsigned width_bits) {
    size_t width = bits_read(reader, width_bits);
    reader->at += 3 * width;
}
