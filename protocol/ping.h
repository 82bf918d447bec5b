// Asks a server about itself without joining: one plain datagram each way, on the game's port.
//
// A question is padded to PING_SIZE and no answer is longer, so a forged one amplifies nothing.
#pragma once

#include "protocol/limits.h"
#include "protocol/stream.h"

enum {
    PING_SIZE = 256,
    PING_MARK = 0x41,
    PING_ANSWER_MARK = 0x42
};

typedef struct {
    uint64_t token; // from the question
    uint16_t version_min;
    uint16_t version_max;
    uint32_t players;
    uint32_t players_max;
    bool needs_password;
    const char *release;
    const char *server_name;
} PingAnswer;

void ping_serialize(Stream *stream, uint64_t *token);
void ping_answer_serialize(Stream *stream, PingAnswer *answer);
