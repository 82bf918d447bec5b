#include "protocol/greeting.h"

#include <string.h>

void greeting_serialize(Stream *stream, Greeting *greeting) {
    static const char MAGIC[] = "gather";
    char magic[sizeof MAGIC - 1];
    memcpy(magic, MAGIC, sizeof magic);
    stream_bytes(stream, magic, sizeof magic);
    stream_require(stream, memcmp(magic, MAGIC, sizeof magic) == 0);

    stream_u8(stream, &greeting->kind);
    stream_u16(stream, &greeting->version_min);
    stream_u16(stream, &greeting->version_max);
    if (greeting->kind == GREETING_REFUSAL) {
        stream_text(stream, &greeting->reason, WORD_LENGTH_MAX);
        stream_text(stream, &greeting->message, SENTENCE_LENGTH_MAX);
    }
}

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
