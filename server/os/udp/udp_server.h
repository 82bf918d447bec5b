// The UDP transport: the game's port on the loop. It sorts what arrives into lane datagrams, pings
// and ENet's.
#pragma once

#include "server/host/host.h"

#include <uv.h>

typedef struct UdpServer UdpServer;

// A datagram wakes `loop`, whose next turn must call udp_server_receive.
UdpServer *udp_server_open(uv_loop_t *loop, const Settings *settings, const Log *log, Error *error);

// Run the loop once more afterwards, which frees it.
void udp_server_close(UdpServer *server);

void udp_server_apply_settings(UdpServer *server, const Settings *settings);

Address udp_server_address(const UdpServer *server);

// Datagrams that the system has refused to send, since the start.
uint64_t udp_server_send_failures(const UdpServer *server);

// Hands the host what has arrived, and who has timed out.
void udp_server_receive(UdpServer *server, Host *host, uint64_t now_us);

// Sends all that is queued. Returns when it next needs a turn.
uint64_t udp_server_send(UdpServer *server);

// Whether every connection has ended.
bool udp_server_is_quiet(const UdpServer *server);
