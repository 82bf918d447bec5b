#include "server/os/udp/enet_driver.h"

#include "base/memory.h"
#include "protocol/limits.h"
#include "server/os/udp/udp_limits.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

struct EnetDriver {
    ENetHost *host;
    ENetPeer *peers;
    int wire; // our end of the pair
    UdpSocket *udp;
    Route route;
    bool fed;
    uint64_t now_us;
    uint64_t running_us; // the time without our stalls
};

// A socket pair names no sender.
static int name_sender(ENetHost *host, ENetEvent *event) {
    (void)event;
    EnetDriver *driver = host->peers->data;
    address_to_ipv4(driver->route.remote, &host->receivedAddress.host);
    host->receivedAddress.port = driver->route.remote.port;
    driver->fed = false;
    return 0;
}

EnetDriver *driver_create(UdpSocket *udp, Error *error) {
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

    EnetDriver *driver = memory_alloc(1, sizeof *driver);
    *driver = (EnetDriver){.host = host, .peers = host->peers, .wire = pair[1], .udp = udp};
    return driver;
}

void driver_destroy(EnetDriver *driver) {
    driver->host->peers = driver->peers;
    driver->host->peerCount = PEERS_MAX;
    enet_host_destroy(driver->host);
    enet_deinitialize();
    close(driver->wire);
    free(driver);
}

ENetPeer *driver_peer(const EnetDriver *driver, uint16_t peer_id) {
    return &driver->peers[peer_id];
}

static uint32_t time_ms(const EnetDriver *driver) {
    return (uint32_t)(driver->running_us / US_PER_MS);
}

uint32_t driver_set_time(EnetDriver *driver, uint64_t now_us) {
    driver->running_us += MIN_OF(now_us - driver->now_us, STALL_MS * US_PER_MS);
    driver->now_us = now_us;
    return time_ms(driver);
}

void driver_focus(EnetDriver *driver, uint16_t peer_id, Route route) {
    ENetPeer *peer = &driver->peers[peer_id];
    peer->data = driver;
    driver->host->peers = peer;
    driver->host->peerCount = 1;
    driver->route = route;
    // ENet resends after the round trip and four variances, which on a fast link is less than one
    // frame of the client's game.
    peer->roundTripTimeVariance = MAX_OF(peer->roundTripTimeVariance, PEER_RESEND_MIN_MS / 4U);
}

void driver_feed(EnetDriver *driver, uint8_t *data, size_t size) {
    // The header names the peer by its index, and the one in focus is the first.
    if (driver->host->peers->state != ENET_PEER_STATE_DISCONNECTED) {
        data[0] &= (uint8_t) ~(ENET_PROTOCOL_MAXIMUM_PEER_ID >> 8);
        data[1] = 0;
    }
    driver->fed = send(driver->wire, data, size, 0) > 0;
}

static void pass_on_output(EnetDriver *driver) {
    for (; driver->host->totalSentPackets > 0; driver->host->totalSentPackets--) {
        uint8_t datagram[DATAGRAM_SIZE_MAX];
        ssize_t size = recv(driver->wire, datagram, sizeof datagram, 0);
        udp_send(driver->udp, driver->route, datagram, (size_t)MAX_OF(size, 0), sizeof datagram);
    }
}

bool driver_run(EnetDriver *driver, ENetEvent *event) {
    enet_time_set(time_ms(driver));
    // This keeps the bandwidth throttle from ever being due: the relay has budgets of its own.
    driver->host->bandwidthThrottleEpoch = time_ms(driver);
    bool has_event = enet_host_service(driver->host, event, 0) > 0;
    pass_on_output(driver);
    // If the peer timed out before it read its datagram, that must not reach the next in focus.
    if (driver->fed) {
        recv(driver->host->socket, &(uint8_t){0}, 1, 0);
        driver->fed = false;
    }
    return has_event;
}

void driver_flush(EnetDriver *driver) {
    enet_time_set(time_ms(driver));
    enet_host_flush(driver->host);
    pass_on_output(driver);
}

void driver_drop(EnetDriver *driver, uint32_t reason) {
    enet_peer_disconnect_now(driver->host->peers, reason);
    pass_on_output(driver);
}
