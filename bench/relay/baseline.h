// The baseline: a relay made the plain way. Each pose is 626 bytes of floats, and goes to everyone
// else as an ENet packet of its own. It has no encryption and no checks.
#pragma once

#include <enet/enet.h>

enum {
    BASELINE_POSE_SIZE = 626,
    BASELINE_PLAYERS_MAX = 256,
    BASELINE_MTU = 1200
};

// ENet's throttle would drop poses, which would pass for speed.
static inline void baseline_disable_throttle(ENetPeer *peer) {
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
}
