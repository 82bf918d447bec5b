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
