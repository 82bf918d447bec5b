// Tells, well before the silence timeout, that a quiet server has stopped or no longer knows us.
//
// A stopped server's port refuses datagrams. One that has started again, or that sees us at a new
// address, ignores the connection but still answers a ping (protocol/ping.h). Silence alone is left
// to the core, since the path may come back.
#pragma once

#include "base/common.h"
#include "protocol/ping.h"

enum {
    VIGIL_REFUSAL_US = 1000000, // of silence; while the server is heard, a refusal is a forgery
    VIGIL_SILENCE_US = 2500000, // before the first ping; an idle server is heard every 2 s
    VIGIL_PING_US = 250000,
    VIGIL_ANSWERS = 8 // with nothing on the connection in between, which loss hardly explains
};

typedef struct {
    uint64_t heard_us;
    uint64_t ping_due_us;
    uint64_t token; // of the ping that awaits its answer, or 0
    uint32_t answers;
    bool refused; // the link sets this when the server's port refuses a datagram
} Vigil;

// Something came on the connection. This also starts a vigil.
void vigil_hear(Vigil *vigil, uint64_t now_us);

// Writes the ping that `ping_due_us` asks for. Nobody else must be able to guess `token`.
void vigil_write_ping(Vigil *vigil, uint64_t now_us, uint64_t token, uint8_t ping[PING_SIZE]);

// Returns whether the datagram is an answer to a ping, and so no part of the connection.
bool vigil_take_answer(Vigil *vigil, const uint8_t *datagram, size_t size);

// Why the connection is over, for people, or NULL while it may live.
const char *vigil_verdict(const Vigil *vigil, uint64_t now_us);
