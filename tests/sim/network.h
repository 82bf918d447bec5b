// A network in simulated time, with ENet's guarantees: reliable packets arrive once and in order,
// however late, and the others may be lost, repeated or reordered.
#pragma once

#include "base/memory.h"
#include "base/random.h"
#include "libgather/unstable.h"
#include "server/host/host.h"

// How long it takes either end to notice that the other has gone.
#define SIM_TIMEOUT_US (5 * US_PER_S)

// Each applies in both directions. A zeroed one is a perfect link.
typedef struct {
    uint32_t delay_us;
    uint32_t jitter_us;
    double loss;
    double duplication;
    bool blocks_lane;
    // These count from the next connection.
    bool is_stream; // a second transport, as over TCP: it has no lane, and loses nothing
    uint16_t mtu;   // 0 for DATAGRAM_SIZE_MAX
} SimConditions;

typedef enum {
    SIM_CONNECTED,
    SIM_DATA,
    SIM_CLOSED
} SimPacketKind;

typedef struct SimNetwork SimNetwork;
typedef struct SimWire SimWire;

typedef struct {
    uint64_t due_us;
    uint64_t order;
    SimWire *wire;
    bool to_server;
    SimPacketKind kind;
    ClientRoute route;
    uint32_t reason; // of SIM_CLOSED
    uint8_t *data;
    size_t size;
} SimPacket;

// One connection. It lasts as long as the network.
struct SimWire {
    SimNetwork *network;
    Address address;
    const SimConditions *conditions;
    uint16_t slot;
    bool open_at_client;
    bool open_at_server;
    bool stalled; // the client acknowledges nothing, and yet ENet keeps the connection
    uint64_t last_reliable_us[2]; // by `to_server`
    size_t backlog;               // reliable bytes on their way to the client
    uint64_t bytes_received;
    size_t largest_datagram; // that the server has sent
    ARRAY(SimPacket) inbox;  // what has reached the client
    // If set, this sees each packet once its receiver has had it, and has decrypted it in place.
    void (*overhear)(void *listener, const SimPacket *packet);
    void *listener;
};

struct SimNetwork {
    uint64_t now_us;
    Random random;
    uint64_t sent;
    ARRAY(SimPacket) in_flight; // a heap, the soonest first
    bool server_stalled;        // its process stands still, and what reaches it waits in `unread`
    ARRAY(SimPacket) unread;
    ARRAY(SimWire *) wires;
    uint64_t digest; // of every byte that the server has sent, to compare runs by
};

void sim_network_free(SimNetwork *network);

// When the next packet arrives anywhere.
uint64_t sim_network_next_us(const SimNetwork *network);

// Hands over what has arrived, and returns whether any of it was for the server. `host` is NULL
// while the server is down.
bool sim_network_deliver(SimNetwork *network, Host *host);

// The server has gone without a word.
void sim_network_cut(SimNetwork *network);

// The client's end. `conditions` is borrowed, and may change at any time.
SimWire *sim_wire_connect(SimNetwork *network, Address from, const SimConditions *conditions);
void sim_wire_send(SimNetwork *network, SimWire *wire, ClientRoute route, const uint8_t *data,
                   size_t size);

// Closes in good order, or vanishes.
void sim_wire_close(SimNetwork *network, SimWire *wire);
void sim_wire_drop(SimNetwork *network, SimWire *wire);

void sim_wire_clear_inbox(SimWire *wire);
