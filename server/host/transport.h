// What the host needs of the network. The real one is ENet and a socket; tests bring their own.
#pragma once

#include "protocol/address.h"
#include "protocol/disconnect.h"
#include "protocol/limits.h"

typedef struct {
    size_t reliable_backlog; // bytes queued or unacknowledged
    uint32_t round_trip_ms;
} TransportLink;

// A slot is the index of ENet's peer. No function here calls back into the host, and each copies
// or sends its data before it returns.
typedef struct {
    void *context;
    void (*send)(void *context, uint16_t slot, Channel channel, const uint8_t *data, size_t size);
    // Datagrams that lie end to end, all but the last DATAGRAM_SIZE_MAX long. They leave from the
    // local address that the slot's peer connected to.
    void (*send_lane)(void *context, uint16_t slot, Address to, const uint8_t *data, size_t size);
    // Disconnects once what is queued has arrived, or after a few seconds without that. The host
    // has already forgotten the slot, and hears no more of this connection.
    void (*close)(void *context, uint16_t slot, DisconnectReason reason);
    // Called for every batch of poses, so it must be cheap.
    TransportLink (*link)(void *context, uint16_t slot);
} Transport;
