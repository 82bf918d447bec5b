// Reads or writes fields, so that one function can describe a message in both directions.
//
// The first failure sticks: later calls do nothing, and the caller checks `failed` once at the end.
// Integers are little-endian. A varint holds seven bits a byte, the lowest first.
#pragma once

#include "base/common.h"

typedef struct {
    const uint8_t *input; // NULL when writing
    uint8_t *output;
    size_t size;
    size_t at;
    char *text; // where strings that are read are kept
    size_t text_left;
    bool failed;
    uint32_t passed_max; // if it failed on a count or a length, the most that was allowed; else 0
} Stream;

Stream stream_writer(uint8_t *output, size_t size);

// `text` may be NULL if no string will be read.
Stream stream_reader(const uint8_t *input, size_t size, char *text, size_t text_size);

bool stream_is_reading(const Stream *stream);

// Fails the stream unless `condition` holds.
void stream_require(Stream *stream, bool condition);

void stream_bytes(Stream *stream, void *bytes, size_t size);
void stream_bool(Stream *stream, bool *value);
void stream_u8(Stream *stream, uint8_t *value);
void stream_u16(Stream *stream, uint16_t *value);
void stream_u32(Stream *stream, uint32_t *value);
void stream_i32(Stream *stream, int32_t *value);
void stream_u64(Stream *stream, uint64_t *value);
void stream_f32(Stream *stream, float *value);
void stream_varint(Stream *stream, uint32_t *value);

// A varint of at most `max`. It reads as 0 on failure, so it is safe as a loop's bound.
void stream_count(Stream *stream, uint32_t *count, uint32_t max);

// A varint length, then UTF-8 with no zero byte. NULL is written as the empty string, and a string
// that is read is never NULL.
void stream_text(Stream *stream, const char **text, size_t length_max);
