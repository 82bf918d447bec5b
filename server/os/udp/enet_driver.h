// Stock ENet, run one peer at a time and without a socket of its own.
//
// Left to itself, ENet walks every peer on every call, reads one datagram to a system call, times
// by the wall clock, and lets the kernel choose the source address. So it is given one end of a
// socket pair in place of the network, and each call shows it a host with a single peer. The cost
// then follows the traffic and not the number of peers, and all real I/O goes through udp_socket.h.
#pragma once

#include "server/os/udp/udp_socket.h"

#include <enet/enet.h>

typedef struct EnetDriver EnetDriver;

// It has PEERS_MAX peers, and sends through `udp`.
EnetDriver *driver_create(UdpSocket *udp, Error *error);
void driver_destroy(EnetDriver *driver);

ENetPeer *driver_peer(const EnetDriver *driver, uint16_t peer_id);

// ENet's clock follows this one, but stands still for the most part of a stall. Returns ENet's
// time, in milliseconds that wrap.
uint32_t driver_set_time(EnetDriver *driver, uint64_t now_us);

// Chooses the peer that the next calls are about, and where its datagrams go.
void driver_focus(EnetDriver *driver, uint16_t peer_id, Route route);

// Hands the peer a datagram that came by its route, for driver_run to act on. It changes `data`.
void driver_feed(EnetDriver *driver, uint8_t *data, size_t size);

// Resends, times out, reads and acknowledges. Call it until it has no more events.
bool driver_run(EnetDriver *driver, ENetEvent *event);

// Sends what is queued, and does nothing else.
void driver_flush(EnetDriver *driver);

// Tells the peer once, with no guarantee, and frees it. No event follows.
void driver_drop(EnetDriver *driver, uint32_t reason);
