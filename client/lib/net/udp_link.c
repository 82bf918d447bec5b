#include "client/lib/net/udp_link.h"

#include "client/lib/net/lane_socket.h"
#include "client/lib/net/resolver.h"
#include "client/lib/net/steady_clock.h"
#include "platform/clock.h"

#include <stdlib.h>
#include <string.h>

enum {
    READS_PER_POLL_MAX = 1024, // of each socket, so that a flood cannot hold up the game's frame
    RESOLVER_CHECK_US = 10000,
    RESEND_CHECK_US = 25000,
    WAITING_SIZE_MAX = 4 << 20,  // of packets that wait for an earlier one
    PEER_TIMEOUT_MS = 60000,     // the core gives up first, by a clock that cannot step
    PING_INTERVAL_MS = 2000,     // a quarter of ENet's rate, since a server answers thousands
    REFUSAL_TRUSTED_US = 1000000 // of silence; while the server is heard, a refusal is a forgery
};

typedef struct {
    ENetHost *host;
    ENetPeer *peer;     // NULL between connections
    ENetSocket lane;    // ENET_SOCKET_NULL if it is not wanted
    Resolver *resolver; // NULL unless it is looking for the server
    bool out_of_memory;
    bool refused;
    bool behind; // the last poll left packets unread
    uint64_t heard_us;
    SteadyClock clock;
    size_t backlog;
    uint64_t bytes_received;
    char server[];
} UdpLink;

static uint64_t link_now_us(void *context) {
    (void)context;
    return clock_monotonic_us();
}

static void link_drop(void *context) {
    UdpLink *link = context;
    resolver_release(link->resolver);
    link->resolver = NULL;
    if (link->peer) {
        enet_peer_disconnect_now(link->peer, 0);
        link->peer = NULL;
    }
    link->out_of_memory = false;
    link->refused = false;
}

static void link_connect(void *context) {
    UdpLink *link = context;
    link_drop(link);
    link->resolver = resolver_start(link->server);
    link->out_of_memory = !link->resolver;
}

static void link_disconnect(void *context) {
    UdpLink *link = context;
    if (link->peer) {
        steady_clock_hold(link->clock);
        enet_peer_disconnect_later(link->peer, 0);
        enet_host_flush(link->host);
    }
}

static void forget_packet(ENetPacket *packet) {
    UdpLink *link = packet->userData;
    link->backlog -= packet->dataLength;
}

static bool link_send(void *context, ClientRoute route, const uint8_t *bytes, size_t size) {
    UdpLink *link = context;
    if (!link->peer) {
        return true;
    }
    if (route == ROUTE_LANE) {
        link->refused |= !lane_socket_send(link->lane, bytes, size);
        return true;
    }
    bool reliable = route == ROUTE_RELIABLE;
    ENetPacket *packet = enet_packet_create(
        bytes, size, reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
    if (!packet) {
        return false;
    }
    link->backlog += size;
    packet->userData = link;
    packet->freeCallback = forget_packet;
    if (enet_peer_send(link->peer, reliable ? CHANNEL_RELIABLE : CHANNEL_UNRELIABLE, packet) < 0) {
        enet_packet_destroy(packet);
        // A peer that is closing takes nothing, and its own event will say why.
        return link->peer->state != ENET_PEER_STATE_CONNECTED;
    }
    steady_clock_hold(link->clock);
    enet_host_flush(link->host);
    return true;
}

static void connect_to(UdpLink *link, Address server) {
    ENetAddress address = {.port = server.port};
    memcpy(&address.host, server.ip, sizeof server.ip);
    link->peer = enet_host_connect(link->host, &address, CHANNEL_COUNT, 0);
    link->out_of_memory = !link->peer;
    if (link->peer) {
        enet_peer_timeout(link->peer, 0, PEER_TIMEOUT_MS, PEER_TIMEOUT_MS);
        enet_peer_ping_interval(link->peer, PING_INTERVAL_MS);
    }
    if (link->lane != ENET_SOCKET_NULL) {
        lane_socket_aim(link->lane, &address);
    }
}

static void check_resolver(UdpLink *link, GatherClient *client) {
    Address server;
    Error error;
    ResolverState state = resolver_check(link->resolver, &server, &error);
    if (state == RESOLVER_WORKING) {
        return;
    }
    resolver_release(link->resolver);
    link->resolver = NULL;
    if (state == RESOLVER_FOUND) {
        connect_to(link, server);
    } else {
        client_link_failed(client, "address", error.message);
    }
}

static void take_event(UdpLink *link, GatherClient *client, const ENetEvent *event) {
    if (event->peer != link->peer) {
        // ENet lets anyone connect to a host whose peer is free.
        enet_packet_destroy(event->packet);
        enet_peer_reset(event->peer);
    } else if (event->type == ENET_EVENT_TYPE_CONNECT) {
        // With no way to slow down, the throttle drops nothing when round trips vary.
        enet_peer_throttle_configure(link->peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                     ENET_PEER_PACKET_THROTTLE_SCALE, 0);
        client_link_connected(client);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        ClientRoute route =
            event->channelID == CHANNEL_RELIABLE ? ROUTE_RELIABLE : ROUTE_UNRELIABLE;
        client_link_received(client, route, event->packet->data, event->packet->dataLength);
        enet_packet_destroy(event->packet);
    } else {
        link->peer = NULL;
        client_link_closed(client, event->data);
    }
}

static void service_enet(UdpLink *link, GatherClient *client) {
    ENetEvent event;
    int events = 0;
    // A failure here is of one send or read, as when the network is down. Silence decides the rest.
    while (events < READS_PER_POLL_MAX && enet_host_service(link->host, &event, 0) > 0) {
        take_event(link, client, &event);
        events++;
    }
    link->behind = events == READS_PER_POLL_MAX;
    link->bytes_received += link->host->totalReceivedData;
    link->host->totalReceivedData = 0;
}

static void service_lane(UdpLink *link, GatherClient *client) {
    LaneRead read;
    for (int reads = 0; reads < READS_PER_POLL_MAX; reads++) {
        LaneReadResult result = lane_socket_read(link->lane, &read);
        if (result == LANE_READ_NOTHING) {
            return;
        }
        if (result == LANE_READ_REFUSED) {
            link->refused = true;
            continue;
        }
        link->bytes_received += read.size;
        for (size_t at = 0; at < read.size; at += read.datagram_size) {
            client_link_received(client, ROUTE_LANE, read.bytes + at,
                                 MIN_OF(read.datagram_size, read.size - at));
        }
    }
}

static void link_service(void *context, GatherClient *client) {
    UdpLink *link = context;
    steady_clock_hold(link->clock);
    if (link->resolver) {
        check_resolver(link, client);
    }
    // ENet goes first, since its announcements give meaning to the entries on the lane.
    uint64_t received_before = link->bytes_received;
    service_enet(link, client);
    if (link->lane != ENET_SOCKET_NULL) {
        service_lane(link, client);
    }
    uint64_t now_us = clock_monotonic_us();
    if (link->bytes_received != received_before) {
        link->heard_us = now_us;
        link->refused = false;
    }
    if (link->out_of_memory) {
        client_link_failed(client, "memory", "The client ran out of memory.");
    } else if (link->refused && link->peer && now_us - link->heard_us > REFUSAL_TRUSTED_US) {
        client_link_failed(client, "closed", "The server has stopped.");
    }
}

static size_t link_backlog(void *context) {
    const UdpLink *link = context;
    return link->backlog;
}

static uint64_t link_bytes_received(void *context) {
    const UdpLink *link = context;
    return link->bytes_received;
}

static uint64_t link_deadline_us(void *context) {
    const UdpLink *link = context;
    if (link->behind) {
        return 0;
    }
    if (link->resolver) {
        return clock_monotonic_us() + RESOLVER_CHECK_US;
    }
    bool awaits_answer =
        link->peer && (link->backlog > 0 || link->peer->state != ENET_PEER_STATE_CONNECTED);
    return awaits_answer ? clock_monotonic_us() + RESEND_CHECK_US : NEVER_US;
}

static uint32_t link_sockets(void *context, intptr_t sockets[GATHER_SOCKETS_MAX]) {
    const UdpLink *link = context;
    sockets[0] = (intptr_t)link->host->socket;
    sockets[1] = (intptr_t)link->lane;
    return link->lane == ENET_SOCKET_NULL ? 1 : 2;
}

static void link_destroy(void *context) {
    UdpLink *link = context;
    resolver_release(link->resolver);
    enet_host_destroy(link->host);
    enet_socket_destroy(link->lane);
    enet_deinitialize();
    free(link);
}

static bool open_sockets(UdpLink *link, uint32_t flags) {
    link->lane = ENET_SOCKET_NULL;
    link->host = enet_host_create(NULL, 1, CHANNEL_COUNT, 0, 0);
    if (!link->host) {
        return false;
    }
    link->host->mtu = DATAGRAM_SIZE_MAX;
    link->host->maximumPacketSize = SERVER_PACKET_SIZE_MAX;
    link->host->maximumWaitingData = WAITING_SIZE_MAX;
    // The peer copied the host's MTU when it was made, and copies it again only when it is reset.
    enet_peer_reset(&link->host->peers[0]);
    if (flags & GATHER_NO_LANE) {
        return true;
    }
    link->lane = lane_socket_open(!(flags & GATHER_NO_OFFLOAD));
    return link->lane != ENET_SOCKET_NULL;
}

// Left to itself, ENet aborts when memory runs out. With this, its functions fail.
static void ENET_CALLBACK carry_on(void) {
}

GatherResult udp_link_create(const GatherClientDef *def, ClientLink *link) {
    size_t server_size = strlen(def->server) + 1;
    UdpLink *udp = calloc(1, sizeof *udp + server_size);
    if (!udp) {
        return GATHER_ERROR_MEMORY;
    }
    if (enet_initialize_with_callbacks(ENET_VERSION, &(ENetCallbacks){.no_memory = carry_on}) !=
        0) {
        free(udp);
        return GATHER_ERROR_SYSTEM;
    }
    if (!open_sockets(udp, def->flags)) {
        link_destroy(udp);
        return GATHER_ERROR_SYSTEM;
    }
    memcpy(udp->server, def->server, server_size);
    udp->clock = steady_clock_start();
    *link = (ClientLink){.context = udp,
                         .now_us = link_now_us,
                         .connect = link_connect,
                         .disconnect = link_disconnect,
                         .drop = link_drop,
                         .send = link_send,
                         .service = link_service,
                         .backlog = link_backlog,
                         .bytes_received = link_bytes_received,
                         .deadline_us = link_deadline_us,
                         .sockets = link_sockets,
                         .destroy = link_destroy};
    return GATHER_OK;
}
