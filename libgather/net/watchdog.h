// Tells, well before the silence timeout, that a quiet server has stopped or no longer knows us.
//
// A stopped server's port refuses datagrams. One that has started again, or that sees us at a new
// address, ignores the connection but still answers a ping (protocol/greeting.h). Silence alone is
// left to the core, since the path may come back.
#pragma once

#include "base/common.h"
#include "protocol/greeting.h"

enum {
    WATCHDOG_REFUSAL_US = 1000000, // of silence; while the server is heard, a refusal is a forgery
    WATCHDOG_SILENCE_US = 2500000, // before the first ping; an idle server is heard every 2 s
    WATCHDOG_PING_US = 250000,
    WATCHDOG_ANSWERS = 8 // with nothing on the connection in between, which loss hardly explains
};

typedef struct {
    uint64_t heard_us;
    uint64_t ping_due_us;
    uint64_t token; // of the ping that awaits its answer, or 0
    uint32_t answers;
    bool refused; // the link sets this when the server's port refuses a datagram
} ServerWatchdog;

// Something came on the connection. This also starts the watchdog.
void watchdog_hear(ServerWatchdog *watchdog, uint64_t now_us);

// The lane follows a router's new port, and ENet does not. So this shows only that the server runs.
void watchdog_hear_lane(ServerWatchdog *watchdog, uint64_t now_us);

// Writes the ping that `ping_due_us` asks for. Nobody else must be able to guess `token`.
void watchdog_write_ping(ServerWatchdog *watchdog, uint64_t now_us, uint64_t token,
                         uint8_t ping[PING_SIZE]);

// Returns whether the datagram is an answer to a ping, and so no part of the connection.
bool watchdog_handle_answer(ServerWatchdog *watchdog, const uint8_t *datagram, size_t size);

// Why the connection is over, for people, or NULL while it may live.
const char *watchdog_failure(const ServerWatchdog *watchdog, uint64_t now_us);
