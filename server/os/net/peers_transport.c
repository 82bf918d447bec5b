// What the host sends, and its way out through ENet or the lane.

#include "base/memory.h"
#include "server/os/limits.h"
#include "server/os/net/peers_state.h"

static void note_output(Peers *peers, uint16_t slot) {
    if (!peers->slots[slot].has_output) {
        peers->slots[slot].has_output = true;
        peers->with_output[peers->with_output_count++] = slot;
    }
}

static void release_backlog(ENetPacket *packet) {
    Peer *peer = packet->userData;
    peer->link.reliable_backlog -= packet->dataLength;
}

static void send_packet(void *context, uint16_t slot, Channel channel, const uint8_t *data,
                        size_t size) {
    Peers *peers = context;
    bool reliable = channel == CHANNEL_RELIABLE;
    ENetPacket *packet = enet_packet_create(
        data, size, reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
    if (!packet) {
        abort(); // out of memory
    }
    if (reliable) {
        packet->userData = &peers->slots[slot];
        packet->freeCallback = release_backlog;
        peers->slots[slot].link.reliable_backlog += size;
    }
    if (enet_peer_send(engine_peer(peers->engine, slot), (uint8_t)channel, packet) != 0) {
        enet_packet_destroy(packet);
    }
    note_output(peers, slot);
}

static void send_lane(void *context, uint16_t slot, Address to, const uint8_t *data, size_t size) {
    Peers *peers = context;
    udp_send(peers->udp, (Route){to, peers->slots[slot].route.local_ip}, data, size);
}

static void close_peer(void *context, uint16_t slot, DisconnectReason reason) {
    Peers *peers = context;
    ENetPeer *peer = engine_peer(peers->engine, slot);
    if (peers->slots[slot].stage != PEER_OPEN) {
        return;
    }
    // In any other state it is already on its way out.
    if (peer->state == ENET_PEER_STATE_CONNECTED) {
        enet_peer_disconnect_later(peer, reason);
    }
    peers->slots[slot].stage = PEER_CLOSING;
    peers->slots[slot].deadline_ms = peers->now_ms + PEER_CLOSING_MS;
    note_output(peers, slot);
}

static TransportLink link_of(void *context, uint16_t slot) {
    const Peers *peers = context;
    return peers->slots[slot].link;
}

Transport peers_transport(Peers *peers) {
    return (Transport){peers, send_packet, send_lane, close_peer, link_of};
}

void peers_flush(Peers *peers) {
    for (size_t i = 0; i < peers->with_output_count; i++) {
        uint16_t slot = peers->with_output[i];
        peers->slots[slot].has_output = false;
        engine_focus(peers->engine, slot, peers->slots[slot].route);
        engine_flush(peers->engine);
    }
    peers->with_output_count = 0;
}
