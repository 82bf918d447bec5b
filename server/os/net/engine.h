// Stock ENet, run one peer at a time and without a socket of its own.
//
// Left to itself, ENet walks every peer on every call, reads one datagram to a system call, times
// by the wall clock, and lets the kernel choose the source address. So it is given one end of a
// socket pair in place of the network, and each call shows it a host with a single peer. The cost
// then follows the traffic and not the number of peers, and all real I/O goes through udp.h.
#pragma once

#include "server/os/net/udp.h"

#include <enet/enet.h>

typedef struct Engine Engine;

// It has PEERS_MAX peers, and sends through `udp`.
Engine *engine_create(Udp *udp, Error *error);
void engine_destroy(Engine *engine);

ENetPeer *engine_peer(const Engine *engine, uint16_t slot);

// ENet's clock follows this one, but stands still for the most part of a stall. Returns ENet's
// time, in milliseconds that wrap.
uint32_t engine_set_time(Engine *engine, uint64_t now_us);

// Chooses the peer that the next calls are about, and where its datagrams go.
void engine_focus(Engine *engine, uint16_t slot, Route route);

// Hands the peer a datagram that came by its route, for engine_run to act on. It changes `data`.
void engine_feed(Engine *engine, uint8_t *data, size_t size);

// Resends, times out, reads and acknowledges. Call it until it has no more events.
bool engine_run(Engine *engine, ENetEvent *event);

// Sends what is queued, and does nothing else.
void engine_flush(Engine *engine);

// Tells the peer once, with no guarantee, and frees its slot. No event follows.
void engine_drop(Engine *engine, uint32_t reason);
