#include "server/os/udp/peers.h"

#include "base/memory.h"
#include "base/rate.h"
#include "server/os/udp/enet_driver.h"
#include "server/os/udp/enet_filter.h"
#include "server/os/udp/udp_limits.h"

#include <assert.h>
#include <enet/time.h>

// ENet fragments a packet that is longer than the MTU less this, and makes it reliable.
#define ENET_OVERHEAD (DATAGRAM_SIZE_MAX - UNRELIABLE_SIZE_MAX)

typedef enum {
    PEER_FREE,
    PEER_OPENING, // ENet's handshake is under way, and the address may be forged
    PEER_OPEN,    // it has a slot in the host
    PEER_CLOSING
} PeerStage;

// What we keep beside each of ENet's peers, which are too large to stay in the cache.
typedef struct {
    // Every run of pose datagrams reads these.
    Peers *owner;
    TransportStatus status;
    Route route;
    uint16_t mtu;

    uint16_t id; // ENet's; it has nothing to do with the slot
    uint16_t slot;
    bool has_output;
    PeerStage stage;
    uint32_t deadline_ms; // of the stage; while it is open, each acknowledgement moves this on
    uint32_t ping_check_ms;
    int32_t harmless_size; // so many more bytes cannot make it a hoarder
    Rate datagrams;        // it outlasts a connection, so that connecting again earns no new burst
} Peer;

_Static_assert(offsetof(Peer, id) <= TRANSPORT_HOT_SIZE, "the host prefetches only so much");

struct Peers {
    UdpSocket *udp;
    EnetDriver *driver;
    uint64_t now_us;
    uint32_t now_ms; // ENet's
    uint64_t sweep_us;
    Rate connects;
    Rate long_bursts;
    uint16_t span; // every peer from here on is free
    Peer all[PEERS_MAX];
    Peer *with_output[PEERS_MAX];
    size_t with_output_count;
};

static ENetPeer *enet_of(const Peer *peer) {
    return driver_peer(peer->owner->driver, peer->id);
}

static void focus(const Peer *peer) {
    driver_focus(peer->owner->driver, peer->id, peer->route);
}

static void enter_stage(Peer *peer, PeerStage stage, uint32_t patience_ms) {
    peer->stage = stage;
    peer->deadline_ms = peer->owner->now_ms + patience_ms;
}

// --- What the host sends. ---

static void note_output(Peer *peer) {
    if (!peer->has_output) {
        peer->has_output = true;
        peer->owner->with_output[peer->owner->with_output_count++] = peer;
    }
}

static void release_backlog(ENetPacket *packet) {
    Peer *peer = packet->userData;
    peer->status.reliable_backlog -= packet->dataLength;
}

static void send_packet(void *handle, Channel channel, const uint8_t *data, size_t size) {
    Peer *peer = handle;
    bool reliable = channel == CHANNEL_RELIABLE;
    assert(peer->stage == PEER_OPEN && (reliable || size + ENET_OVERHEAD <= peer->mtu));
    ENetPacket *packet = enet_packet_create(
        data, size, reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
    if (!packet) {
        abort(); // out of memory
    }
    if (reliable) {
        packet->userData = peer;
        packet->freeCallback = release_backlog;
        peer->status.reliable_backlog += size;
    }
    if (enet_peer_send(enet_of(peer), (uint8_t)channel, packet) != 0) {
        enet_packet_destroy(packet);
    }
    note_output(peer);
}

// They leave from the local address that the peer connected to.
static void send_lane(void *handle, Address to, const uint8_t *data, size_t size) {
    const Peer *peer = handle;
    udp_send(peer->owner->udp, (Route){to, peer->route.local_ip}, data, size, peer->mtu);
}

static void close_peer(void *handle, DisconnectReason reason) {
    Peer *peer = handle;
    assert(peer->stage == PEER_OPEN);
    // In any other state it is already on its way out.
    if (enet_of(peer)->state == ENET_PEER_STATE_CONNECTED) {
        enet_peer_disconnect_later(enet_of(peer), reason);
    }
    enter_stage(peer, PEER_CLOSING, PEER_CLOSING_MS);
    note_output(peer);
}

static TransportStatus status_of(void *handle) {
    const Peer *peer = handle;
    return peer->status;
}

static const Transport TRANSPORT = {send_packet, send_lane, close_peer, status_of};

void peers_flush(Peers *peers) {
    for (size_t i = 0; i < peers->with_output_count; i++) {
        peers->with_output[i]->has_output = false;
        focus(peers->with_output[i]);
        driver_flush(peers->driver);
    }
    peers->with_output_count = 0;
}

// --- ENet's events. ---

static void open_peer(Peer *peer, Host *host) {
    ENetPeer *enet = enet_of(peer);
    // A throttle that never decelerates drops nothing. ENet passes this on to the client's end.
    enet_peer_throttle_configure(enet, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    // Our own deadline is to come first: ENet's does not say that it was a timeout.
    enet_peer_timeout(enet, 0, 2 * PEER_SILENCE_MS, 2 * PEER_SILENCE_MS);
    enet_peer_ping_interval(enet, PEER_PING_MS);
    enter_stage(peer, PEER_OPEN, PEER_SILENCE_MS);
    peer->ping_check_ms = peer->owner->now_ms;
    peer->mtu = (uint16_t)enet->mtu;
    peer->slot = host_connected(
        host, &(TransportPeer){.transport = &TRANSPORT,
                               .handle = peer,
                               .address = peer->route.remote,
                               .unreliable_size_max = (uint16_t)(peer->mtu - ENET_OVERHEAD),
                               .lane_size_max = peer->mtu});
    assert((peer->slot == NO_SLOT) == (peer->stage == PEER_CLOSING));
}

// DISCONNECT_NONE means that the client closed it.
static void free_peer(Peer *peer, Host *host, DisconnectReason reason) {
    bool has_slot = peer->stage == PEER_OPEN;
    peer->stage = PEER_FREE;
    if (has_slot) {
        host_disconnected(host, peer->slot, reason);
    }
}

static void drop_peer(Peer *peer, Host *host, DisconnectReason reason) {
    focus(peer);
    if (peer->stage == PEER_OPENING) {
        enet_peer_reset(enet_of(peer));
    } else {
        // A closing peer has its real reason waiting here.
        driver_drop(peer->owner->driver,
                    peer->stage == PEER_OPEN ? reason : enet_of(peer)->eventData);
    }
    free_peer(peer, host, reason);
}

// `datagram` may be NULL.
static void run_peer(Peer *peer, Host *host, const Datagram *datagram) {
    EnetDriver *driver = peer->owner->driver;
    focus(peer);
    if (datagram) {
        driver_feed(driver, datagram->data, datagram->size);
    }
    for (ENetEvent event; driver_run(driver, &event);) {
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            open_peer(peer, host);
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            if (peer->stage == PEER_OPEN && event.packet->dataLength > 0) {
                host_received(host, peer->slot, event.channelID, event.packet->data,
                              event.packet->dataLength);
            }
            enet_packet_destroy(event.packet);
        }
    }
    peer->status.round_trip_ms = enet_of(peer)->roundTripTime;
    // Not every end has an event.
    if (enet_of(peer)->state == ENET_PEER_STATE_DISCONNECTED) {
        free_peer(peer, host, DISCONNECT_NONE);
    }
}

// --- Datagrams. ---

// Returns NULL to ignore the request. When no peer is free, the oldest unfinished handshake gives
// way, so that forged requests cannot hold them all.
static Peer *peer_for_connect(Peers *peers, Address from, uint32_t connect_id) {
    Peer *vacant = NULL;
    Peer *oldest = NULL;
    size_t unsettled = 0;
    for (Peer *peer = peers->all; peer < peers->all + peers->span; peer++) {
        if (peer->stage == PEER_FREE) {
            vacant = vacant ? vacant : peer;
            continue;
        }
        if (address_same_ip(peer->route.remote, from)) {
            if (peer->route.remote.port == from.port && enet_of(peer)->connectID == connect_id) {
                return NULL;
            }
            unsettled += peer->stage != PEER_OPEN;
        }
        if (peer->stage == PEER_OPENING &&
            (!oldest || ENET_TIME_LESS(peer->deadline_ms, oldest->deadline_ms))) {
            oldest = peer;
        }
    }
    if (unsettled >= PEERS_UNSETTLED_PER_ADDRESS && !address_is_loopback(from)) {
        return NULL;
    }
    if (!vacant && peers->span < PEERS_MAX) {
        vacant = &peers->all[peers->span];
        vacant->owner = peers;
        vacant->id = peers->span++;
    }
    return vacant ? vacant : oldest;
}

static void handle_connect(Peers *peers, Host *host, const Datagram *datagram, uint32_t id) {
    RateLimit limit = {US_PER_S / CONNECTS_PER_S, PEERS_MAX};
    if (!rate_allow(&peers->connects, limit, peers->now_us)) {
        return;
    }
    Peer *peer = peer_for_connect(peers, datagram->route.remote, id);
    if (peer) {
        enet_peer_reset(enet_of(peer));
        peer->route = datagram->route;
        peer->harmless_size = 0;
        enter_stage(peer, PEER_OPENING, PEER_OPENING_MS);
        run_peer(peer, host, datagram);
    }
}

// ENet bounds the bytes that wait for an earlier packet, but not how many tiny packets they are.
// Counting them is a walk through lists, so it waits until the limit could have been passed.
static bool is_hoarding(Peer *peer, size_t datagram_size) {
    peer->harmless_size -= (int32_t)datagram_size;
    if (peer->harmless_size >= 0) {
        return false;
    }
    const ENetPeer *enet = enet_of(peer);
    size_t count = 0;
    for (size_t i = 0; i < enet->channelCount; i++) {
        count += enet_list_size(&enet->channels[i].incomingReliableCommands) +
                 enet_list_size(&enet->channels[i].incomingUnreliableCommands);
    }
    peer->harmless_size =
        (PEER_WAITING_COUNT_MAX - (int32_t)count) * (int32_t)sizeof(ENetProtocolSendReliable);
    return count > PEER_WAITING_COUNT_MAX;
}

static bool may_send_more(Peer *peer) {
    static const RateLimit OWN = {US_PER_S / PEER_DATAGRAMS_PER_S, PEER_DATAGRAMS_OWN_BURST};
    static const RateLimit MOST = {US_PER_S / PEER_DATAGRAMS_PER_S, PEER_DATAGRAMS_BURST};
    static const RateLimit SHARED = {US_PER_S / SHARED_DATAGRAMS_PER_S, PEER_DATAGRAMS_BURST};
    uint64_t now_us = peer->owner->now_us;
    bool is_allowed = rate_ready_us(&peer->datagrams, OWN) <= now_us ||
                      (rate_ready_us(&peer->datagrams, MOST) <= now_us &&
                       rate_allow(&peer->owner->long_bursts, SHARED, now_us));
    return is_allowed && rate_allow(&peer->datagrams, MOST, now_us);
}

void peers_receive(Peers *peers, Host *host, const Datagram *datagram) {
    FilterResult result = filter_datagram(datagram->data, datagram->size);
    if (result.verdict == FILTER_CONNECT) {
        handle_connect(peers, host, datagram, result.connect_id);
        return;
    }
    assert(result.peer_id < PEERS_MAX);
    Peer *peer = &peers->all[result.peer_id];
    if (result.verdict == FILTER_IGNORE || peer->stage == PEER_FREE ||
        !address_equal(peer->route.remote, datagram->route.remote)) {
        return;
    }
    if (result.verdict == FILTER_ABUSE) {
        drop_peer(peer, host, DISCONNECT_PROTOCOL);
        return;
    }
    if (!may_send_more(peer)) {
        return;
    }
    run_peer(peer, host, datagram);
    if (is_hoarding(peer, datagram->size)) {
        drop_peer(peer, host, DISCONNECT_FLOODING);
    } else if (peer->stage == PEER_OPEN) {
        // This is its last acknowledgement, so one that sends but never reads counts as silent.
        peer->deadline_ms = enet_of(peer)->lastReceiveTime + PEER_SILENCE_MS;
    }
}

// --- Peers that have gone. ---
//
// Silence alone may be a bad link or a game that is loading a scene, so it gets a long time. But
// when a game has ended, its machine answers our next ping with "port unreachable". Anyone could
// forge that, so it counts only against a peer that is quiet too, and that then stays so.

static uint32_t unacknowledged_ms(const Peer *peer) {
    return ENET_TIME_DIFFERENCE(peer->owner->now_ms, enet_of(peer)->lastReceiveTime);
}

// Since anything came from it, the lane included.
static uint32_t quiet_ms(const Peer *peer, const Host *host) {
    uint64_t unheard_us = peer->owner->now_us - host_last_heard_us(host, peer->slot);
    return (uint32_t)MIN_OF(unheard_us / US_PER_MS, unacknowledged_ms(peer));
}

void peers_bounced(Peers *peers, const Host *host, Address address) {
    uint32_t deadline_ms = peers->now_ms + PEER_UNREACHABLE_MS;
    for (Peer *peer = peers->all; peer < peers->all + peers->span; peer++) {
        if (peer->stage == PEER_OPEN && address_equal(peer->route.remote, address) &&
            quiet_ms(peer, host) >= PEER_QUIET_MS &&
            ENET_TIME_LESS(deadline_ms, peer->deadline_ms)) {
            peer->deadline_ms = deadline_ms;
        }
    }
}

// ENet's own pings stop while it waits, ever longer, to resend. On a lossy link that would look
// like silence.
static bool ping_if_due(Peer *peer, const Host *host) {
    uint32_t now_ms = peer->owner->now_ms;
    if (peer->stage != PEER_OPEN || ENET_TIME_LESS(now_ms, peer->ping_check_ms)) {
        return false;
    }
    int64_t wait_ms = MIN_OF(PEER_PING_MS - (int64_t)unacknowledged_ms(peer),
                             PEER_QUIET_MS - (int64_t)quiet_ms(peer, host));
    peer->ping_check_ms = now_ms + (wait_ms > 0 ? (uint32_t)wait_ms : PEER_QUIET_MS);
    if (wait_ms <= 0) {
        enet_peer_ping(enet_of(peer));
    }
    return wait_ms <= 0;
}

static void sweep_peer(Peer *peer, Host *host) {
    uint32_t now_ms = peer->owner->now_ms;
    if (ENET_TIME_GREATER_EQUAL(now_ms, peer->deadline_ms)) {
        drop_peer(peer, host, DISCONNECT_TIMEOUT);
        return;
    }
    ENetPeer *enet = enet_of(peer);
    bool resend_due = !enet_list_empty(&enet->sentReliableCommands) &&
                      ENET_TIME_GREATER_EQUAL(now_ms, enet->nextTimeout);
    if (ping_if_due(peer, host) || resend_due) {
        run_peer(peer, host, NULL);
    }
}

void peers_set_time(Peers *peers, uint64_t now_us) {
    peers->now_us = now_us;
    peers->now_ms = driver_set_time(peers->driver, now_us);
}

void peers_sweep(Peers *peers, Host *host) {
    if (peers->now_us < peers->sweep_us) {
        return;
    }
    peers->sweep_us = peers->now_us + PEER_SWEEP_MS * US_PER_MS;
    for (Peer *peer = peers->all; peer < peers->all + peers->span; peer++) {
        if (peer->stage != PEER_FREE) {
            sweep_peer(peer, host);
        }
    }
    while (peers->span > 0 && peers->all[peers->span - 1].stage == PEER_FREE) {
        peers->span--;
    }
}

uint64_t peers_next_sweep_us(const Peers *peers) {
    return peers->span > 0 ? peers->sweep_us : NEVER_US;
}

bool peers_are_gone(const Peers *peers) {
    for (uint16_t id = 0; id < peers->span; id++) {
        if (peers->all[id].stage > PEER_OPENING) {
            return false;
        }
    }
    return true;
}

Peers *peers_create(UdpSocket *udp, Error *error) {
    EnetDriver *driver = driver_create(udp, error);
    if (!driver) {
        return NULL;
    }
    Peers *peers = memory_alloc(1, sizeof *peers);
    peers->udp = udp;
    peers->driver = driver;
    return peers;
}

void peers_destroy(Peers *peers) {
    for (uint16_t id = 0; id < peers->span; id++) {
        if (peers->all[id].stage > PEER_OPENING) {
            focus(&peers->all[id]);
            driver_drop(peers->driver, DISCONNECT_SHUTDOWN);
        }
    }
    driver_destroy(peers->driver);
    free(peers);
}
