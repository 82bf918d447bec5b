// The baseline's server. It prints its port, and runs until it is stopped.
#include "bench/relay/baseline.h"
#include "bench/relay/support.h"

static void relay(ENetHost *host, const ENetEvent *event) {
    ENetPacket *packet = event->packet;
    for (ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        if (peer != event->peer && peer->state == ENET_PEER_STATE_CONNECTED) {
            enet_peer_send(peer, 0, packet);
        }
    }
    if (packet->referenceCount == 0) {
        enet_packet_destroy(packet);
    }
}

int main(int argc, char **argv) {
    support_expect_arguments(argc, 1, "baseline_server PLAYERS");
    size_t players = (size_t)support_number(argv[1], 2, BASELINE_PLAYERS_MAX);
    support_require(enet_initialize() == 0, "enet_initialize");
    ENetHost *host = enet_host_create(NULL, players, 1, 0, 0);
    support_require(host != NULL, "enet_host_create");
    enet_socket_destroy(host->socket);
    host->socket = support_listen(); // with buffers as large as gatherd's
    host->mtu = BASELINE_MTU;

    for (ENetEvent event; enet_host_service(host, &event, 1000) >= 0;) {
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            baseline_disable_throttle(event.peer);
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            relay(host, &event);
        }
    }
    return 1;
}
