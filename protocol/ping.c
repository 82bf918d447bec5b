#include "protocol/ping.h"

static void mark(Stream *stream, uint8_t expected) {
    uint8_t byte = expected;
    stream_u8(stream, &byte);
    stream_require(stream, byte == expected);
}

void ping_serialize(Stream *stream, uint64_t *token) {
    uint8_t padding[PING_SIZE - 1 - sizeof *token] = {0};
    mark(stream, PING_MARK);
    stream_u64(stream, token);
    stream_bytes(stream, padding, sizeof padding);
}

void ping_answer_serialize(Stream *stream, PingAnswer *answer) {
    mark(stream, PING_ANSWER_MARK);
    stream_u64(stream, &answer->token);
    stream_u16(stream, &answer->version_min);
    stream_u16(stream, &answer->version_max);
    stream_varint(stream, &answer->players);
    stream_varint(stream, &answer->players_max);
    stream_bool(stream, &answer->needs_password);
    stream_text(stream, &answer->release, WORD_LENGTH_MAX);
    stream_text(stream, &answer->server_name, TITLE_LENGTH_MAX);
}
