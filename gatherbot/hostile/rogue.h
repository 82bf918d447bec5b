// One misbehaving bot: a real client, whose link it can reach past the library.
#pragma once

#include "base/buffer.h"
#include "libgather/unstable.h"

typedef struct {
    GatherClient *client; // NULL between connections
    ClientLink link;      // the real one
    uint64_t turns;       // since it has had the world
    uint64_t packets_sent;
    uint32_t reliable_left; // how many more of the library's reliable packets are let through
    Buffer last_sent[ROUTE_LANE + 1];
} Rogue;

// The caller sets `reliable_left` first. The rogue must stay where it is.
GatherResult rogue_connect(Rogue *rogue, const GatherClientDef *def);

// Says nothing to the server but ENet's goodbye. The rogue is zeroed again.
void rogue_close(Rogue *rogue);

// Sends bytes as they are.
void rogue_send_plain(Rogue *rogue, ClientRoute route, const uint8_t *packet, size_t size);
