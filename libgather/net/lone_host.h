// An ENet host with one peer, the server, set up against ENet's traps.
#pragma once

#include "gather/client.h"
#include "protocol/address.h"

#include <enet/enet.h>

// `intercept` sees each datagram before ENet does, and finds `context` with lone_host_context.
GatherResult lone_host_create(ENetInterceptCallback intercept, void *context, ENetHost **host);
void lone_host_destroy(ENetHost *host);

void *lone_host_context(const ENetHost *host);

// Returns NULL if memory ran out.
ENetPeer *lone_host_connect(ENetHost *host, Address server);

// For `intercept`: whether the datagram is one that ends the connection without waiting.
bool lone_host_reads_disconnect(const ENetHost *host);

// ENet drops what it has no memory for, without a word. This tells that from a quiet server.
bool lone_host_has_memory(void);
