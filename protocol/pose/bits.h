// The bit stream inside a packed pose: lowest bit first, in fields of up to 56 bits.
//
// Unlike Stream, it has a function for each direction, all inline: a crowd is read by the million.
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
