// The server's one UDP socket, read and written in batches.
#pragma once

#include "base/error.h"
#include "protocol/address.h"

typedef struct UdpSocket UdpSocket;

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

typedef struct {
    uint64_t count; // of datagrams that the kernel has refused, since the start
    int last_errno;
    Address last_address;
} SendFailures;

// Port 0 picks a free one.
UdpSocket *udp_open(Address address, Error *error);
void udp_close(UdpSocket *udp);

// With offload, where the kernel has it, a run of datagrams crosses the kernel as one.
void udp_set_offload(UdpSocket *udp, bool wanted);

int udp_descriptor(const UdpSocket *udp);
Address udp_address(const UdpSocket *udp);
size_t udp_receive_buffer_size(const UdpSocket *udp);

// Reads up to READ_BATCH datagrams, which are valid until the next call.
size_t udp_read(UdpSocket *udp, Datagram **datagrams);

// Likewise, but these are datagrams of ours that came back in an ICMP error because nothing listens
// on the port that they went to, which is their route's `remote`. Each holds as much of its start
// as came back, which may be nothing. Returns false once there are no more errors to read.
bool udp_read_bounces(UdpSocket *udp, Datagram **datagrams, size_t *count);

// Sends datagrams that lie end to end, all but the last `full_size` long, or queues a copy.
void udp_send(UdpSocket *udp, Route route, const uint8_t *data, size_t size, size_t full_size);

// Sends what is queued. What the kernel refuses is counted, and lost as it might be on the way.
void udp_flush(UdpSocket *udp);

SendFailures udp_send_failures(const UdpSocket *udp);
