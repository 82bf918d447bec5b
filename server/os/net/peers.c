#include "server/os/net/peers.h"

#include "base/memory.h"
#include "server/os/limits.h"
#include "server/os/net/peers_state.h"
#include "server/os/net/screen.h"

#include <enet/time.h>

static ENetPeer *focus(Peers *peers, uint16_t slot) {
    engine_focus(peers->engine, slot, peers->slots[slot].route);
    return engine_peer(peers->engine, slot);
}

static void enter_stage(Peers *peers, uint16_t slot, PeerStage stage, uint32_t patience_ms) {
    peers->slots[slot].stage = stage;
    peers->slots[slot].deadline_ms = peers->now_ms + patience_ms;
}

// --- Events. ---

static void open_peer(Peers *peers, Host *host, uint16_t slot) {
    ENetPeer *peer = engine_peer(peers->engine, slot);
    // A throttle that never decelerates drops nothing. ENet passes this on to the client's end.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    // Our own deadline is to come first: ENet's does not say that it was a timeout.
    enet_peer_timeout(peer, 0, 2 * PEER_SILENCE_MS, 2 * PEER_SILENCE_MS);
    enet_peer_ping_interval(peer, PEER_PING_MS);
    enter_stage(peers, slot, PEER_OPEN, PEER_SILENCE_MS);
    host_connected(host, slot, peers->slots[slot].route.remote);
}

// DISCONNECT_NONE means that the client closed it.
static void free_peer(Peers *peers, Host *host, uint16_t slot, DisconnectReason reason) {
    bool host_knows = peers->slots[slot].stage == PEER_OPEN;
    peers->slots[slot].stage = PEER_FREE;
    if (host_knows) {
        host_disconnected(host, slot, reason);
    }
}

static void drop_peer(Peers *peers, Host *host, uint16_t slot, DisconnectReason reason) {
    ENetPeer *peer = focus(peers, slot);
    if (peers->slots[slot].stage == PEER_OPENING) {
        enet_peer_reset(peer);
    } else {
        // A closing peer has its real reason waiting here.
        engine_drop(peers->engine,
                    peers->slots[slot].stage == PEER_OPEN ? reason : peer->eventData);
    }
    free_peer(peers, host, slot, reason);
}

static void run_peer(Peers *peers, Host *host, uint16_t slot) {
    ENetEvent event;
    while (engine_run(peers->engine, &event)) {
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            open_peer(peers, host, slot);
        } else if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            if (peers->slots[slot].stage == PEER_OPEN && event.packet->dataLength > 0) {
                host_received(host, slot, event.channelID, event.packet->data,
                              event.packet->dataLength);
            }
            enet_packet_destroy(event.packet);
        }
    }
    peers->slots[slot].link.round_trip_ms = engine_peer(peers->engine, slot)->roundTripTime;
    // Not every end has an event.
    if (engine_peer(peers->engine, slot)->state == ENET_PEER_STATE_DISCONNECTED) {
        free_peer(peers, host, slot, DISCONNECT_NONE);
    }
}

// --- Datagrams. ---

// Returns PEERS_MAX to ignore the request. When no slot is free, the oldest unfinished handshake
// gives way, so that forged requests cannot hold them all.
static uint16_t slot_for_connect(const Peers *peers, Address from, uint32_t connect_id) {
    uint16_t vacant = peers->span;
    uint16_t oldest = PEERS_MAX;
    size_t unsettled = 0;
    for (uint16_t slot = 0; slot < peers->span; slot++) {
        const Peer *peer = &peers->slots[slot];
        if (peer->stage == PEER_FREE) {
            vacant = MIN_OF(vacant, slot);
            continue;
        }
        if (address_equal(peer->route.remote, from) &&
            engine_peer(peers->engine, slot)->connectID == connect_id) {
            return PEERS_MAX;
        }
        unsettled += peer->stage != PEER_OPEN && address_same_host(peer->route.remote, from);
        if (peer->stage == PEER_OPENING &&
            (oldest == PEERS_MAX ||
             ENET_TIME_LESS(peer->deadline_ms, peers->slots[oldest].deadline_ms))) {
            oldest = slot;
        }
    }
    if (unsettled >= PEERS_UNSETTLED_PER_ADDRESS && !address_is_loopback(from)) {
        return PEERS_MAX;
    }
    return vacant < PEERS_MAX ? vacant : oldest;
}

static void feed_peer(Peers *peers, Host *host, uint16_t slot, const Datagram *datagram) {
    focus(peers, slot);
    engine_feed(peers->engine, datagram->data, datagram->size);
    run_peer(peers, host, slot);
}

static void receive_connect(Peers *peers, Host *host, const Datagram *datagram, uint32_t id) {
    RateLimit limit = {US_PER_S / CONNECTS_PER_S, PEERS_MAX};
    if (!rate_allow(&peers->connects, limit, peers->now_us)) {
        return;
    }
    uint16_t slot = slot_for_connect(peers, datagram->route.remote, id);
    if (slot == PEERS_MAX) {
        return;
    }
    enet_peer_reset(engine_peer(peers->engine, slot));
    peers->span = MAX_OF(peers->span, (uint16_t)(slot + 1));
    peers->slots[slot].route = datagram->route;
    enter_stage(peers, slot, PEER_OPENING, PEER_OPENING_MS);
    feed_peer(peers, host, slot, datagram);
}

// ENet bounds the bytes that wait for an earlier packet, but not how many tiny packets they are.
static bool is_hoarding(const ENetPeer *peer) {
    size_t count = 0;
    for (size_t i = 0; i < peer->channelCount; i++) {
        count += enet_list_size(&peer->channels[i].incomingReliableCommands) +
                 enet_list_size(&peer->channels[i].incomingUnreliableCommands);
    }
    return count > PEER_WAITING_COUNT_MAX;
}

void peers_receive(Peers *peers, Host *host, const Datagram *datagram) {
    Screening screening = screen_datagram(datagram->data, datagram->size);
    uint16_t slot = screening.slot;
    if (screening.verdict == SCREEN_CONNECT) {
        receive_connect(peers, host, datagram, screening.connect_id);
        return;
    }
    if (screening.verdict == SCREEN_IGNORE || peers->slots[slot].stage == PEER_FREE ||
        !address_equal(peers->slots[slot].route.remote, datagram->route.remote)) {
        return;
    }
    if (screening.verdict == SCREEN_ABUSE) {
        drop_peer(peers, host, slot, DISCONNECT_PROTOCOL);
        return;
    }
    RateLimit limit = {US_PER_S / PEER_DATAGRAMS_PER_S, PEER_DATAGRAMS_BURST};
    if (!rate_allow(&peers->slots[slot].datagrams, limit, peers->now_us)) {
        return;
    }
    feed_peer(peers, host, slot, datagram);
    const ENetPeer *peer = engine_peer(peers->engine, slot);
    if (is_hoarding(peer)) {
        drop_peer(peers, host, slot, DISCONNECT_FLOODING);
    } else if (peers->slots[slot].stage == PEER_OPEN) {
        // This is its last acknowledgement, so one that sends but never reads counts as silent.
        peers->slots[slot].deadline_ms = peer->lastReceiveTime + PEER_SILENCE_MS;
    }
}

// --- Time. ---

static void tend_peer(Peers *peers, Host *host, uint16_t slot) {
    ENetPeer *peer = engine_peer(peers->engine, slot);
    uint32_t now_ms = peers->now_ms;
    if (ENET_TIME_GREATER_EQUAL(now_ms, peers->slots[slot].deadline_ms)) {
        drop_peer(peers, host, slot, DISCONNECT_TIMEOUT);
        return;
    }
    // ENet's own pings stop while it waits, ever longer, to resend. On a lossy link that would look
    // like silence.
    bool ping_due = peers->slots[slot].stage == PEER_OPEN &&
                    ENET_TIME_DIFFERENCE(now_ms, peer->lastReceiveTime) >= PEER_PING_MS &&
                    ENET_TIME_DIFFERENCE(now_ms, peers->slots[slot].pinged_ms) >= PEER_PING_MS;
    bool resend_due = !enet_list_empty(&peer->sentReliableCommands) &&
                      ENET_TIME_GREATER_EQUAL(now_ms, peer->nextTimeout);
    if (ping_due) {
        peers->slots[slot].pinged_ms = now_ms;
        enet_peer_ping(peer);
    }
    if (ping_due || resend_due) {
        focus(peers, slot);
        run_peer(peers, host, slot);
    }
}

void peers_set_time(Peers *peers, uint64_t now_us) {
    peers->now_us = now_us;
    peers->now_ms = engine_set_time(peers->engine, now_us);
}

void peers_sweep(Peers *peers, Host *host) {
    if (peers->now_us < peers->sweep_us) {
        return;
    }
    peers->sweep_us = peers->now_us + PEER_SWEEP_MS * US_PER_MS;
    for (uint16_t slot = 0; slot < peers->span; slot++) {
        if (peers->slots[slot].stage != PEER_FREE) {
            tend_peer(peers, host, slot);
        }
    }
    while (peers->span > 0 && peers->slots[peers->span - 1].stage == PEER_FREE) {
        peers->span--;
    }
}

uint64_t peers_next_sweep_us(const Peers *peers) {
    return peers->span > 0 ? peers->sweep_us : NEVER_US;
}

bool peers_are_gone(const Peers *peers) {
    for (uint16_t slot = 0; slot < peers->span; slot++) {
        if (peers->slots[slot].stage > PEER_OPENING) {
            return false;
        }
    }
    return true;
}

Peers *peers_create(Udp *udp, Error *error) {
    Engine *engine = engine_create(udp, error);
    if (!engine) {
        return NULL;
    }
    Peers *peers = memory_alloc(1, sizeof *peers);
    peers->udp = udp;
    peers->engine = engine;
    return peers;
}

void peers_destroy(Peers *peers) {
    for (uint16_t slot = 0; slot < peers->span; slot++) {
        if (peers->slots[slot].stage > PEER_OPENING) {
            focus(peers, slot);
            engine_drop(peers->engine, DISCONNECT_SHUTDOWN);
        }
    }
    engine_destroy(peers->engine);
    free(peers);
}
