#include "protocol/stream.h"

#include "base/text.h"

#include <string.h>

Stream stream_writer(uint8_t *output, size_t size) {
    return (Stream){.output = output, .size = size};
}

Stream stream_reader(const uint8_t *input, size_t size, char *text, size_t text_size) {
    return (Stream){.input = input, .size = size, .text = text, .text_left = text_size};
}

bool stream_is_reading(const Stream *stream) {
    return stream->output == NULL;
}

void stream_require(Stream *stream, bool condition) {
    if (!condition) {
        stream->failed = true;
    }
}

static bool has_room(Stream *stream, size_t size) {
    stream_require(stream, size <= stream->size - stream->at);
    return !stream->failed;
}

static void write_bytes(Stream *stream, const void *bytes, size_t size) {
    if (size > 0 && has_room(stream, size)) {
        memcpy(stream->output + stream->at, bytes, size);
        stream->at += size;
    }
}

void stream_bytes(Stream *stream, void *bytes, size_t size) {
    if (!stream_is_reading(stream)) {
        write_bytes(stream, bytes, size);
    } else if (size > 0 && has_room(stream, size)) {
        memcpy(bytes, stream->input + stream->at, size);
        stream->at += size;
    }
}

// Returns what was read, or `value` when writing.
static inline uint64_t integer(Stream *stream, uint64_t value, size_t size) {
    if (!has_room(stream, size)) {
        return 0;
    }
    if (stream_is_reading(stream)) {
        value = 0;
        for (size_t i = 0; i < size; i++) {
            value |= (uint64_t)stream->input[stream->at + i] << (8 * i);
        }
    } else {
        for (size_t i = 0; i < size; i++) {
            stream->output[stream->at + i] = (uint8_t)(value >> (8 * i));
        }
    }
    stream->at += size;
    return value;
}

void stream_bool(Stream *stream, bool *value) {
    uint64_t byte = integer(stream, *value, 1);
    stream_require(stream, byte <= 1);
    *value = byte == 1;
}

void stream_u8(Stream *stream, uint8_t *value) {
    *value = (uint8_t)integer(stream, *value, sizeof *value);
}

void stream_u16(Stream *stream, uint16_t *value) {
    *value = (uint16_t)integer(stream, *value, sizeof *value);
}

void stream_u32(Stream *stream, uint32_t *value) {
    *value = (uint32_t)integer(stream, *value, sizeof *value);
}

void stream_i32(Stream *stream, int32_t *value) {
    *value = (int32_t)(uint32_t)integer(stream, (uint32_t)*value, sizeof *value);
}

void stream_u64(Stream *stream, uint64_t *value) {
    *value = integer(stream, *value, sizeof *value);
}

void stream_f32(Stream *stream, float *value) {
    uint32_t bits;
    memcpy(&bits, value, sizeof bits);
    stream_u32(stream, &bits);
    memcpy(value, &bits, sizeof bits);
}

static uint32_t read_varint(Stream *stream) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 35; shift += 7) {
        uint64_t byte = integer(stream, 0, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) {
            stream_require(stream, value <= UINT32_MAX);
            return (uint32_t)value;
        }
    }
    stream->failed = true;
    return 0;
}

void stream_varint(Stream *stream, uint32_t *value) {
    if (stream_is_reading(stream)) {
        *value = read_varint(stream);
        return;
    }
    uint32_t rest = *value;
    for (; rest >= 0x80; rest >>= 7) {
        integer(stream, rest | 0x80, 1);
    }
    integer(stream, rest, 1);
}

void stream_count(Stream *stream, uint32_t *count, uint32_t max) {
    stream_varint(stream, count);
    if (!stream->failed && *count > max) {
        stream->failed = true;
        stream->passed_max = max;
    }
    if (stream->failed) {
        *count = 0;
    }
}

static const char *read_text(Stream *stream, size_t length_max) {
    uint32_t length = 0;
    stream_count(stream, &length, (uint32_t)length_max);
    stream_require(stream, length < stream->text_left);
    char *text = stream->text;
    stream_bytes(stream, text, length);
    if (stream->failed) {
        return "";
    }
    stream_require(stream, text_is_valid(text, length));
    text[length] = '\0';
    stream->text += length + 1;
    stream->text_left -= length + 1;
    return text;
}

void stream_text(Stream *stream, const char **text, size_t length_max) {
    if (stream_is_reading(stream)) {
        *text = read_text(stream, length_max);
        return;
    }
    size_t full_length = *text ? strlen(*text) : 0;
    uint32_t length = (uint32_t)MIN_OF(full_length, UINT32_MAX);
    stream_count(stream, &length, (uint32_t)length_max);
    stream_require(stream, text_is_valid(*text, length));
    write_bytes(stream, *text, length);
}
