// The server's one UDP socket, read and written in batches.
#pragma once

#include "base/error.h"
#include "protocol/address.h"

typedef struct Udp Udp;

// A host with several addresses must answer from the one that it was called on.
typedef struct {
    Address remote;
    uint32_t local_ip; // in network order; 0 where the socket has only one
} Route;

typedef struct {
    Route route;
    uint8_t *data;
    size_t size; // 0 for one that is to be ignored
} Datagram;

// Port 0 picks a free one.
Udp *udp_open(Address address, Error *error);
void udp_close(Udp *udp);

// With offload, where the kernel has it, a run of datagrams crosses the kernel as one.
void udp_set_offload(Udp *udp, bool wanted);

int udp_descriptor(const Udp *udp);
Address udp_address(const Udp *udp);
size_t udp_receive_buffer_size(const Udp *udp);

// Reads up to READ_BATCH datagrams, which are valid until the next call.
size_t udp_read(Udp *udp, Datagram **datagrams);

// Sends datagrams that lie end to end, all but the last DATAGRAM_SIZE_MAX long, or queues a copy.
void udp_send(Udp *udp, Route route, const uint8_t *data, size_t size);

// Sends what is queued. What the kernel refuses is lost, as it might be on the way.
void udp_flush(Udp *udp);
