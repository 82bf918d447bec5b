#include "libgather/net/udp_link.h"

#include "libgather/net/client_enet.h"
#include "libgather/net/lane_socket.h"
#include "libgather/net/resolver.h"
#include "libgather/net/watchdog.h"
#include "platform/clock.h"

#include <sodium.h>
#include <stdlib.h>

enum {
    READS_PER_POLL_MAX = 1024, // of each socket, so that a flood cannot hold up the game's frame
    RESOLVER_CHECK_US = 10000,
    RESEND_CHECK_US = 25000
};

typedef struct {
    ENetHost *host;
    ENetPeer *peer;       // NULL between connections
    ENetSocket lane;      // ENET_SOCKET_NULL if it is not wanted
    Resolver *resolver;   // NULL unless it is looking for the server
    GatherClient *client; // the one being serviced
    bool out_of_memory;
    bool behind; // the last poll left packets unread
    ServerWatchdog watchdog;
    SteadyClock clock;
    size_t backlog;
    uint64_t bytes_received;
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
}

static void link_connect(void *context, const char *address) {
    UdpLink *link = context;
    link_drop(link);
    link->resolver = resolver_start(address);
    link->out_of_memory = !link->resolver;
}

static void link_disconnect(void *context) {
    UdpLink *link = context;
    if (link->peer) {
        client_enet_hold_clock(link->clock);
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
        link->watchdog.refused |= !lane_socket_send(link->lane, bytes, size);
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
    client_enet_hold_clock(link->clock);
    enet_host_flush(link->host);
    return true;
}

static void connect_to(UdpLink *link, Address server) {
    link->peer = client_enet_connect(link->host, server);
    link->out_of_memory = !link->peer;
    if (link->peer && link->lane != ENET_SOCKET_NULL) {
        lane_socket_aim(link->lane, &link->peer->address);
    }
    watchdog_hear(&link->watchdog, clock_monotonic_us());
}

static void check_resolver(UdpLink *link) {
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
    } else if (state == RESOLVER_OUT_OF_MEMORY) {
        link->out_of_memory = true;
    } else {
        client_link_failed(link->client, "address", error.message);
    }
}

static void handle_packet(UdpLink *link, uint8_t channel, ENetPacket *packet) {
    ClientRoute route = channel == CHANNEL_RELIABLE ? ROUTE_RELIABLE : ROUTE_UNRELIABLE;
    client_link_received(link->client, route, packet->data, packet->dataLength);
    enet_packet_destroy(packet);
}

// Returns 1 for a datagram that is not ENet's.
static int ENET_CALLBACK intercept(ENetHost *host, ENetEvent *event) {
    (void)event;
    UdpLink *link = client_enet_context(host);
    if (watchdog_handle_answer(&link->watchdog, host->receivedData, host->receivedDataLength)) {
        host->totalReceivedData -= (enet_uint32)host->receivedDataLength;
        return 1;
    }
    // ENet reads all that waits before it reports any, and a disconnect throws that away. After a
    // stall of the game, the server's reason is among it.
    if (link->peer && client_enet_reads_disconnect(host)) {
        uint8_t channel;
        for (ENetPacket *packet; (packet = enet_peer_receive(link->peer, &channel));) {
            handle_packet(link, channel, packet);
        }
    }
    return 0;
}

static void handle_event(UdpLink *link, const ENetEvent *event) {
    if (event->peer != link->peer) {
        // ENet lets anyone connect to a host whose peer is free.
        enet_packet_destroy(event->packet);
        enet_peer_reset(event->peer);
    } else if (event->type == ENET_EVENT_TYPE_CONNECT) {
        // With no way to slow down, the throttle drops nothing when round trips vary.
        enet_peer_throttle_configure(link->peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                     ENET_PEER_PACKET_THROTTLE_SCALE, 0);
        client_link_connected(link->client);
    } else if (event->type == ENET_EVENT_TYPE_RECEIVE) {
        handle_packet(link, event->channelID, event->packet);
    } else {
        link->peer = NULL;
        client_link_closed(link->client, event->data);
    }
}

static void service_enet(UdpLink *link) {
    ENetEvent event;
    int events = 0;
    // A failure here is of one send or read, as when the network is down. Silence decides the rest.
    while (events < READS_PER_POLL_MAX && enet_host_service(link->host, &event, 0) > 0) {
        handle_event(link, &event);
        events++;
    }
    link->behind = events == READS_PER_POLL_MAX;
    if (events == 0 && link->host->totalReceivedData > 0 && !client_enet_has_memory()) {
        link->out_of_memory = true;
    }
    link->bytes_received += link->host->totalReceivedData;
    link->host->totalReceivedData = 0;
}

static void service_lane(UdpLink *link) {
    LaneRead read;
    for (int reads = 0; reads < READS_PER_POLL_MAX; reads++) {
        LaneReadResult result = lane_socket_read(link->lane, &read);
        if (result == LANE_READ_NOTHING) {
            return;
        }
        if (result == LANE_READ_REFUSED) {
            link->watchdog.refused = true;
            continue;
        }
        link->bytes_received += read.size;
        for (size_t at = 0; at < read.size; at += read.datagram_size) {
            client_link_received(link->client, ROUTE_LANE, read.bytes + at,
                                 MIN_OF(read.datagram_size, read.size - at));
        }
    }
}

static bool is_connected(const UdpLink *link) {
    return link->peer && link->peer->state == ENET_PEER_STATE_CONNECTED;
}

// Asks once on the connection and once outside it. A server that knows us answers both.
static void ping_both_ways(UdpLink *link, uint64_t now_us) {
    enet_peer_ping(link->peer);
    enet_host_flush(link->host);
    uint64_t token;
    randombytes_buf(&token, sizeof token);
    uint8_t ping[PING_SIZE];
    watchdog_write_ping(&link->watchdog, now_us, token, ping);
    enet_socket_send(link->host->socket, &link->peer->address,
                     &(ENetBuffer){.data = ping, .dataLength = sizeof ping}, 1);
}

static void link_service(void *context, GatherClient *client) {
    UdpLink *link = context;
    link->client = client;
    client_enet_hold_clock(link->clock);
    if (link->resolver) {
        check_resolver(link);
    }
    // ENet goes first, since its announcements give meaning to the entries on the lane.
    uint64_t received_before = link->bytes_received;
    service_enet(link);
    uint64_t now_us = clock_monotonic_us();
    if (link->bytes_received != received_before) {
        watchdog_hear(&link->watchdog, now_us);
    }
    received_before = link->bytes_received;
    if (link->lane != ENET_SOCKET_NULL) {
        service_lane(link);
    }
    if (link->bytes_received != received_before) {
        watchdog_hear_lane(&link->watchdog, now_us);
    }
    const char *failure = link->peer ? watchdog_failure(&link->watchdog, now_us) : NULL;
    if (link->out_of_memory) {
        client_link_failed(client, "memory", "The client ran out of memory.");
    } else if (failure) {
        client_link_failed(client, "closed", failure);
    } else if (is_connected(link) && now_us >= link->watchdog.ping_due_us) {
        ping_both_ways(link, now_us);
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
    if (!link->peer) {
        return NEVER_US;
    }
    bool awaits_answer = link->backlog > 0 || !is_connected(link);
    return awaits_answer ? clock_monotonic_us() + RESEND_CHECK_US : link->watchdog.ping_due_us;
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
    enet_socket_destroy(link->lane);
    client_enet_destroy(link->host);
    free(link);
}

GatherResult udp_link_create(const GatherClientDef *def, ClientLink *link) {
    UdpLink *udp = calloc(1, sizeof *udp);
    if (!udp) {
        return GATHER_ERROR_MEMORY;
    }
    GatherResult result = client_enet_create(intercept, udp, &udp->host);
    if (result != GATHER_OK) {
        free(udp);
        return result;
    }
    bool wants_lane = !(def->flags & GATHER_NO_LANE);
    udp->lane = wants_lane ? lane_socket_open(!(def->flags & GATHER_NO_OFFLOAD)) : ENET_SOCKET_NULL;
    if (wants_lane && udp->lane == ENET_SOCKET_NULL) {
        link_destroy(udp);
        return GATHER_ERROR_SYSTEM;
    }
    udp->clock = client_enet_start_clock();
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
