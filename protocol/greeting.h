// The plain packets that open a connection. They are frozen for ever, so that any two releases can
// tell each other which versions they speak.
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
