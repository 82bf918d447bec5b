// A client in the simulation that a test steers packet by packet, and that may break any rule.
#pragma once

#include "protocol/greeting.h"
#include "tests/sim/sim.h"

typedef struct {
    Sim *sim;
    SimWire *wire;
    size_t taken; // packets of the wire's inbox
    NoiseChannel channel;
    Seal seals[PATH_COUNT];
    Stream records; // what is left of the last packet
    MessageText text;
} RawPeer;

RawPeer raw_connect(Sim *sim, Address from);
void raw_send_plain(RawPeer *peer, const void *packet, size_t size);
void raw_greet(RawPeer *peer, uint16_t version_min, uint16_t version_max);

// Runs until the next reliable packet, which must be one of the greeting's.
Greeting raw_await_greeting(RawPeer *peer);

// Connects, greets and shakes hands. raw_join logs in as well, offering the lane.
RawPeer raw_secure(Sim *sim, const char *name);
RawPeer raw_join(Sim *sim, const char *name);

void raw_send_records(RawPeer *peer, ClientRoute route, const uint8_t *records, size_t size);
void raw_send(RawPeer *peer, ClientRoute route, Message message);

// Runs until a message of this type comes by any route, passing over the others.
Message raw_await(RawPeer *peer, MessageType type);

// How many datagrams have come by this route.
size_t raw_count(const RawPeer *peer, ClientRoute route);
