// The bit stream inside a packed pose: lowest bit first, in fields of up to 56 bits.
//
// Unlike Stream, it has a function for each direction, all inline: a crowd is read by the million.
#pragma once

#include "base/common.h"

#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are copied as they lie");

// Past the end it reads zeros, so the caller checks once, with bits_overran.
typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t at; // in bits
} BitReader;

// The buffer must reach a word past the last bit written.
typedef struct {
    uint8_t *bytes;
    size_t at;        // in bits
    uint64_t partial; // the bits of the byte that is being filled
} BitWriter;

static inline size_t bits_to_bytes(size_t bits) {
    return (bits + 7) / 8;
}

static inline uint64_t bits_mask(unsigned width) {
    return (UINT64_C(1) << width) - 1;
}

// The next 56 bits or more.
static inline uint64_t bits_peek(const BitReader *reader) {
    size_t first = reader->at / 8;
    uint64_t word = 0;
    if (first + sizeof word <= reader->size) {
        memcpy(&word, reader->bytes + first, sizeof word);
    } else {
        for (size_t i = reader->size; i > first; i--) {
            word = word << 8 | reader->bytes[i - 1];
        }
    }
    return word >> (reader->at % 8);
}

static inline uint32_t bits_read(BitReader *reader, unsigned width) {
    uint32_t value = (uint32_t)(bits_peek(reader) & bits_mask(width));
    reader->at += width;
    return value;
}

static inline bool bits_overran(const BitReader *reader) {
    return bits_to_bytes(reader->at) > reader->size;
}

// `value` must fit in `width` bits.
static inline void bits_write(BitWriter *writer, uint64_t value, unsigned width) {
    unsigned used = writer->at % 8;
    uint64_t word = writer->partial | value << used;
    memcpy(writer->bytes + writer->at / 8, &word, sizeof word);
    writer->partial = word >> ((used + width) & ~7U);
    writer->at += width;
}

// The two's-complement number in the low `width` bits of `word`.
static inline int32_t bits_signed(uint64_t word, unsigned width) {
    uint32_t sign = (UINT32_C(1) << width) >> 1;
    return (int32_t)(((uint32_t)(word & bits_mask(width)) ^ sign) - sign);
}

// The bits that `value` needs as a two's-complement number; 0 needs none.
static inline unsigned bits_needed(int32_t value) {
    uint32_t zigzag = (uint32_t)value << 1 ^ (uint32_t)(value >> 31);
    return 31 - (unsigned)__builtin_clz(zigzag << 1 | 1);
}

// Three small integers: how both a position and a rotation are packed.
//
// A rotation is its stereographic projection, xyz / (1 + w). Any three numbers are then a unit
// quaternion, so a packed one needs no check, and unpacking takes no square root. Small turns give
// small numbers, and a triple travels with its own width, so a body pays for how bent it is.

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
