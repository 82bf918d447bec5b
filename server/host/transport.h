// What the host needs of a way to reach clients. Each connection has a transport of its own, so any
// number of them can serve one world.
//
// A transport calls host_connected (host.h) for each new client, and from then on names that client
// by the slot that it got. The host names the client by the transport's `handle`.
#pragma once

#include "protocol/address.h"
#include "protocol/disconnect.h"
#include "protocol/limits.h"

enum {
    NO_SLOT = PEERS_MAX,
    TRANSPORT_HOT_SIZE = 56, // bytes at a handle that the host prefetches before it sends poses
    TRANSPORT_DATAGRAM_SIZE_MIN = 548 // what ENet's smallest MTU leaves; any pose entry fits
};

typedef struct {
    size_t reliable_backlog; // bytes queued or unacknowledged
    uint32_t round_trip_ms;
} TransportStatus;

// No function here calls back into the host, and each copies or sends its data before it returns.
typedef struct {
    // A packet on CHANNEL_RELIABLE arrives once and in order. One on the other may be dropped.
    void (*send)(void *handle, Channel channel, const uint8_t *data, size_t size);
    // Datagrams that lie end to end, all but the last `lane_size_max` long. NULL with no lane.
    void (*send_lane)(void *handle, Address to, const uint8_t *data, size_t size);
    // Disconnects once what is queued has arrived, or after a few seconds without that. The host
    // has freed the slot, and must hear no more of this client.
    void (*close)(void *handle, DisconnectReason reason);
    // Called for every run of pose datagrams, so it must be cheap.
    TransportStatus (*status)(void *handle);
} Transport;

// One client, as its transport presents it.
typedef struct {
    const Transport *transport;
    void *handle;
    Address address;
    bool may_be_proxied; // then loopback does not mean this machine, and is exempt from nothing
    // From TRANSPORT_DATAGRAM_SIZE_MIN to DATAGRAM_SIZE_MAX, as the client's path allows.
    uint16_t unreliable_size_max;
    uint16_t lane_size_max;
} TransportPeer;
