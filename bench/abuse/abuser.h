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
} Abuser;

// The caller sets `reliable_left` first. The abuser must stay where it is.
GatherResult abuser_connect(Abuser *abuser, const GatherClientDef *def);

// Says nothing to the server but ENet's goodbye. The abuser is zeroed again.
void abuser_close(Abuser *abuser);

// Sends bytes as they are.
void abuser_send_plain(Abuser *abuser, ClientRoute route, const uint8_t *packet, size_t size);
