// The game's port on the loop: sorts what arrives into lane datagrams, pings and ENet's.
#pragma once

#include "server/host/host.h"

#include <uv.h>

typedef struct Network Network;

// A datagram wakes `loop`, whose next turn must call network_receive.
Network *network_open(uv_loop_t *loop, const Settings *settings, const Log *log, Error *error);

// Run the loop once more afterwards, which frees it.
void network_close(Network *network);

void network_apply_settings(Network *network, const Settings *settings);

Address network_address(const Network *network);
Transport network_transport(Network *network);

// Hands the host what has arrived, and who has timed out.
void network_receive(Network *network, Host *host, uint64_t now_us);

// Sends all that is queued. Returns when it next needs a turn.
uint64_t network_send(Network *network);

// Whether every connection has ended.
bool network_is_quiet(const Network *network);
