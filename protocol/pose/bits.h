// The bit stream inside a coded pose: lowest bit first, in fields of up to 56 bits.
//
// Unlike Stream, it has a function for each direction, all inline: a crowd is coded by the million.
#pragma once

#include "base/common.h"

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

// A difference of two wrapping numbers, in the Exp-Golomb code of this order: short while it is
// within 2^order either way, and two bits longer for each doubling past that.
static inline void bits_write_difference(BitWriter *writer, uint32_t difference, unsigned order) {
    uint32_t zigzag = difference << 1 ^ -(difference >> 31);
    uint64_t biased = zigzag + (UINT64_C(1) << order);
    unsigned width = 63 - (unsigned)__builtin_clzll(biased);
    bits_write(writer, UINT64_C(1) << (width - order), width - order + 1);
    bits_write(writer, biased & bits_mask(width), width);
}

static inline uint32_t bits_read_difference(BitReader *reader, unsigned order) {
    unsigned zeros = (unsigned)__builtin_ctzll(bits_peek(reader) | UINT64_C(1) << (32 - order));
    reader->at += zeros + 1;
    unsigned width = order + zeros;
    uint32_t zigzag = (uint32_t)(bits_read(reader, width) + (bits_mask(zeros) << order));
    return zigzag >> 1 ^ -(zigzag & 1);
}
