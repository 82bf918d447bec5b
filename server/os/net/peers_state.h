// The inside of Peers, for the two files that share it.
#pragma once

#include "base/rate.h"
#include "server/os/net/engine.h"
#include "server/os/net/peers.h"

typedef enum {
    PEER_FREE,
    PEER_OPENING, // ENet's handshake is under way, and the address may be forged
    PEER_OPEN,    // the host knows of it
    PEER_CLOSING
} PeerStage;

typedef struct {
    PeerStage stage;
    uint32_t deadline_ms; // of the stage; while it is open, each acknowledgement moves this on
    uint32_t pinged_ms;
    Route route;
    Rate datagrams;     // it outlasts a connection, so that connecting again earns no new burst
    TransportLink link; // kept here, since ENet's own peer is too large to stay in the cache
    bool has_output;
} Peer;

struct Peers {
    Udp *udp;
    Engine *engine;
    uint64_t now_us;
    uint32_t now_ms; // ENet's
    uint64_t sweep_us;
    Rate connects;
    uint16_t span; // every slot from here on is free
    Peer slots[PEERS_MAX];
    uint16_t with_output[PEERS_MAX];
    size_t with_output_count;
};
