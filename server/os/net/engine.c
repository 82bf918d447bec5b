#include "server/os/net/engine.h"

#include "base/memory.h"
#include "protocol/limits.h"
#include "server/os/limits.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct Engine {
    ENetHost *host;
    ENetPeer *peers;
    int wire; // our end of the pair
    Udp *udp;
    Route route;
    bool fed;
    uint64_t now_us;
    uint64_t running_us; // the time without our stalls
};

// A socket pair names no sender.
static int name_sender(ENetHost *host, ENetEvent *event) {
    (void)event;
    Engine *engine = host->peers->data;
    address_to_ipv4(engine->route.remote, &host->receivedAddress.host);
    host->receivedAddress.port = engine->route.remote.port;
    engine->fed = false;
    return 0;
}

Engine *engine_create(Udp *udp, Error *error) {
    // Of the kinds of pair, this one keeps datagrams apart and ignores the address on a send.
    int pair[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, pair) != 0) {
        error_set(error, "cannot make a socket pair: %s", strerror(errno));
        return NULL;
    }
    ENetHost *host =
        enet_initialize() == 0 ? enet_host_create(NULL, PEERS_MAX, CHANNEL_COUNT, 0, 0) : NULL;
    if (!host) {
        error_set(error, "cannot start ENet: %s", strerror(errno));
        close(pair[0]);
        close(pair[1]);
        return NULL;
    }
    enet_socket_destroy(host->socket);
    host->socket = pair[0];
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_SIZE);
    host->intercept = name_sender;
    host->mtu = DATAGRAM_SIZE_MAX;
    host->maximumPacketSize = SERVER_PACKET_SIZE_MAX;
    host->maximumWaitingData = PEER_WAITING_SIZE_MAX;

    Engine *engine = memory_alloc(1, sizeof *engine);
    *engine = (Engine){.host = host, .peers = host->peers, .wire = pair[1], .udp = udp};
    return engine;
}

void engine_destroy(Engine *engine) {
    engine->host->peers = engine->peers;
    engine->host->peerCount = PEERS_MAX;
    enet_host_destroy(engine->host);
    enet_deinitialize();
    close(engine->wire);
    free(engine);
}

ENetPeer *engine_peer(const Engine *engine, uint16_t slot) {
    return &engine->peers[slot];
}

static uint32_t time_ms(const Engine *engine) {
    return (uint32_t)(engine->running_us / US_PER_MS);
}

uint32_t engine_set_time(Engine *engine, uint64_t now_us) {
    engine->running_us += MIN_OF(now_us - engine->now_us, STALL_MS * US_PER_MS);
    engine->now_us = now_us;
    return time_ms(engine);
}

void engine_focus(Engine *engine, uint16_t slot, Route route) {
    ENetPeer *peer = &engine->peers[slot];
    peer->data = engine;
    engine->host->peers = peer;
    engine->host->peerCount = 1;
    engine->route = route;
    // ENet resends after the round trip and four variances, which on a fast link is less than one
    // frame of the client's game.
    peer->roundTripTimeVariance = MAX_OF(peer->roundTripTimeVariance, PEER_RESEND_MIN_MS / 4U);
}

void engine_feed(Engine *engine, uint8_t *data, size_t size) {
    // The header names the peer by its index, and the one in focus is the first.
    if (engine->host->peers->state != ENET_PEER_STATE_DISCONNECTED) {
        data[0] &= (uint8_t) ~(ENET_PROTOCOL_MAXIMUM_PEER_ID >> 8);
        data[1] = 0;
    }
    engine->fed = send(engine->wire, data, size, 0) > 0;
}

static void pass_on_output(Engine *engine) {
    for (; engine->host->totalSentPackets > 0; engine->host->totalSentPackets--) {
        uint8_t datagram[DATAGRAM_SIZE_MAX];
        ssize_t size = recv(engine->wire, datagram, sizeof datagram, 0);
        udp_send(engine->udp, engine->route, datagram, (size_t)MAX_OF(size, 0));
    }
}

bool engine_run(Engine *engine, ENetEvent *event) {
    enet_time_set(time_ms(engine));
    // This keeps the bandwidth throttle from ever being due: the relay has budgets of its own.
    engine->host->bandwidthThrottleEpoch = time_ms(engine);
    bool has_event = enet_host_service(engine->host, event, 0) > 0;
    pass_on_output(engine);
    // If the peer timed out before it read its datagram, that must not reach the next in focus.
    if (engine->fed) {
        recv(engine->host->socket, &(uint8_t){0}, 1, 0);
        engine->fed = false;
    }
    return has_event;
}

void engine_flush(Engine *engine) {
    enet_time_set(time_ms(engine));
    enet_host_flush(engine->host);
    pass_on_output(engine);
}

void engine_drop(Engine *engine, uint32_t reason) {
    enet_peer_disconnect_now(engine->host->peers, reason);
    pass_on_output(engine);
}
