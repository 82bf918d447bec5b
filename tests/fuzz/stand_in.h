// A server that says whatever the input tells it to, with a real libgather client at the other end.
#pragma once

#include "protocol/noise.h"
#include "tests/fuzz/steps.h"

// How far the server gets in good order.
typedef enum {
    STAND_IN_CONNECTED,
    STAND_IN_ACCEPTED,
    STAND_IN_SECURED,
    STAND_IN_WELCOMED
} StandInStage;

typedef struct {
    GatherClient *client;
    uint64_t now_us;
    bool connecting;
    Buffer reply; // the client's first reliable packet since the server's last
    NoiseChannel channel;
    Seal seals[PATH_COUNT];
    ClientRoute route; // of `packet`
    uint8_t *packet;   // what the next poll brings, or NULL
    size_t packet_size;
} StandIn;

// The client points to `server`, which must stay where it is.
void stand_in_start(StandIn *server, StandInStage stage, GatherPoseMode pose_mode);
void stand_in_end(StandIn *server);

// Delivers the step, and polls the client once.
void stand_in_play(StandIn *server, const Step *step);
