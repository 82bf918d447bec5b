// The packets that travel unencrypted: the greeting that opens a connection, and the ping. The
// greeting is frozen for ever, so that any two releases can tell each other which versions they
// speak.
//
// The client greets. The server accepts, naming the one version they will speak as both `min` and
// `max`, or refuses. The client's packet, as sent, is the prologue of the Noise handshake, and the
// payload of that handshake's second message repeats the version, as a u16.
#pragma once

#include "protocol/limits.h"
#include "protocol/stream.h"

#define GREETING_SIZE_MAX 1100

typedef enum {
    GREETING_HELLO = 1,
    GREETING_REFUSAL = 2,
    GREETING_ACCEPTANCE = 3
} GreetingKind;

typedef struct {
    uint8_t kind;
    uint16_t version_min; // that the sender speaks
    uint16_t version_max;
    const char *reason; // these two are in a refusal alone
    const char *message;
} Greeting;

void greeting_serialize(Stream *stream, Greeting *greeting);

// --- The ping, which asks a server about itself without joining: one datagram each way. ---
//
// A question is padded to PING_SIZE and no answer is longer, so a forged one amplifies nothing.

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
