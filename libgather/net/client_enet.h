// An ENet host with one peer, the server, set up against ENet's traps.
#pragma once

#include "gather/client.h"
#include "protocol/address.h"

#include <enet/enet.h>

// `intercept` sees each datagram before ENet does, and finds `context` with client_enet_context.
GatherResult client_enet_create(ENetInterceptCallback intercept, void *context, ENetHost **host);
void client_enet_destroy(ENetHost *host);

void *client_enet_context(const ENetHost *host);

// Returns NULL if memory ran out.
ENetPeer *client_enet_connect(ENetHost *host, Address server);

// For `intercept`: whether the datagram is one that ends the connection without waiting.
bool client_enet_reads_disconnect(const ENetHost *host);

// ENet drops what it has no memory for, without a word. This tells that from a quiet server.
bool client_enet_has_memory(void);

// ENet runs on the wall clock, and a step of that would time its peer out or stop its resends.
typedef struct {
    uint32_t offset_ms; // ENet's clock less the monotonic one
} SteadyClock;

SteadyClock client_enet_start_clock(void);

// Call it before ENet reads the time. That clock is shared with any other ENet in the process, so
// it is set only to undo a step.
void client_enet_hold_clock(SteadyClock clock);
