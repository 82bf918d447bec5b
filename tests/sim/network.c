#include "tests/sim/network.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define RESEND_US (40 * US_PER_MS)

static bool is_sooner(const SimPacket *a, const SimPacket *b) {
    return a->due_us != b->due_us ? a->due_us < b->due_us : a->order < b->order;
}

static void enqueue(SimNetwork *network, SimPacket packet) {
    packet.order = network->sent++;
    ARRAY_PUSH(&network->in_flight, packet);
    SimPacket *heap = network->in_flight.items;
    size_t at = network->in_flight.count - 1;
    for (; at > 0 && is_sooner(&packet, &heap[(at - 1) / 2]); at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = packet;
}

static SimPacket dequeue(SimNetwork *network) {
    SimPacket *heap = network->in_flight.items;
    SimPacket first = heap[0];
    size_t count = --network->in_flight.count;
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_sooner(&heap[child + 1], &heap[child]);
        if (!is_sooner(&heap[child], &heap[count])) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return first;
}

static bool happens(SimNetwork *network, double chance) {
    return chance > 0 && random_unit(&network->random) < chance;
}

// Sends a copy of `data`.
static void launch(SimNetwork *network, SimPacket packet, const uint8_t *data) {
    const SimConditions *conditions = packet.wire->conditions;
    packet.due_us += network->now_us + conditions->delay_us +
                     random_below(&network->random, conditions->jitter_us + 1);
    if (packet.route == ROUTE_RELIABLE || conditions->is_stream) {
        for (int tries = 0; tries < 8 && happens(network, conditions->loss); tries++) {
            packet.due_us += 2 * conditions->delay_us + RESEND_US;
        }
        uint64_t *last_us = &packet.wire->last_reliable_us[packet.to_server];
        packet.due_us = *last_us = MAX_OF(packet.due_us, *last_us);
    }
    if (data) {
        packet.data = memcpy(memory_alloc(packet.size, 1), data, packet.size);
    }
    enqueue(network, packet);
}

static void send_data(SimNetwork *network, SimWire *wire, bool to_server, ClientRoute route,
                      const uint8_t *data, size_t size) {
    assert(route != ROUTE_UNRELIABLE || to_server || size <= UNRELIABLE_SIZE_MAX);
    const SimConditions *conditions = wire->conditions;
    int copies = 1;
    if (route != ROUTE_RELIABLE && !conditions->is_stream) {
        bool blocked = route == ROUTE_LANE && conditions->blocks_lane;
        bool lost = blocked || happens(network, conditions->loss);
        copies = lost ? 0 : 1 + happens(network, conditions->duplication);
    }
    SimPacket packet = {
        .wire = wire, .to_server = to_server, .kind = SIM_DATA, .route = route, .size = size};
    for (int i = 0; i < copies; i++) {
        launch(network, packet, data);
    }
}

static void send_closed(SimNetwork *network, SimWire *wire, bool to_server, uint32_t reason,
                        uint64_t after_us) {
    SimPacket packet = {after_us, .wire = wire, to_server, SIM_CLOSED, .reason = reason};
    launch(network, packet, NULL);
}

static uint16_t mtu_of(const SimWire *wire) {
    return wire->conditions->mtu ? wire->conditions->mtu : DATAGRAM_SIZE_MAX;
}

static void send_to_client(SimWire *wire, ClientRoute route, const uint8_t *data, size_t size) {
    SimNetwork *network = wire->network;
    assert(wire->open_at_server && size >= 2);
    // A sealed packet ends in its tag, which stands for all the rest.
    network->digest = (network->digest + size) * 1000003 + data[size - 2] * 256U + data[size - 1];
    if (route == ROUTE_RELIABLE) {
        wire->backlog += size;
    } else {
        wire->largest_datagram = MAX_OF(wire->largest_datagram, size);
    }
    if (!wire->stalled) {
        send_data(network, wire, false, route, data, size);
    }
}

static void transport_send(void *wire, Channel channel, const uint8_t *data, size_t size) {
    send_to_client(wire, channel == CHANNEL_RELIABLE ? ROUTE_RELIABLE : ROUTE_UNRELIABLE, data,
                   size);
}

static void transport_send_lane(void *wire, Address to, const uint8_t *data, size_t size) {
    (void)to;
    for (size_t at = 0; at < size; at += mtu_of(wire)) {
        send_to_client(wire, ROUTE_LANE, data + at, MIN_OF(size - at, mtu_of(wire)));
    }
}

static void transport_close(void *handle, DisconnectReason reason) {
    SimWire *wire = handle;
    send_closed(wire->network, wire, false, reason, 0);
    wire->open_at_server = false;
}

static TransportStatus transport_status(void *handle) {
    const SimWire *wire = handle;
    uint64_t round_trip_us = 2 * wire->conditions->delay_us + wire->conditions->jitter_us;
    return (TransportStatus){.reliable_backlog = wire->backlog,
                             .round_trip_ms = (uint32_t)(round_trip_us / US_PER_MS)};
}

static void accept_wire(SimNetwork *network, Host *host, SimWire *wire) {
    static const Transport DATAGRAMS = {transport_send, transport_send_lane, transport_close,
                                        transport_status};
    static const Transport STREAM = {transport_send, NULL, transport_close, transport_status};
    if (!host) {
        send_closed(network, wire, false, 0, SIM_TIMEOUT_US);
        return;
    }
    wire->open_at_server = true;
    launch(network, (SimPacket){.wire = wire, .kind = SIM_CONNECTED}, NULL);
    uint16_t unreliable_size_max =
        (uint16_t)(mtu_of(wire) - (DATAGRAM_SIZE_MAX - UNRELIABLE_SIZE_MAX));
    wire->slot = host_connected(
        host, &(TransportPeer){wire->conditions->is_stream ? &STREAM : &DATAGRAMS, wire,
                               wire->address, false, unreliable_size_max, mtu_of(wire)});
}

static void arrive_at_server(SimNetwork *network, Host *host, const SimPacket *packet) {
    SimWire *wire = packet->wire;
    if (packet->kind == SIM_CONNECTED) {
        accept_wire(network, host, wire);
    } else if (host && packet->route == ROUTE_LANE) {
        host_lane_received(host, wire->address, packet->data, packet->size);
    } else if (wire->open_at_server && packet->kind == SIM_CLOSED) {
        wire->open_at_server = false;
        send_closed(network, wire, false, 0, 0);
        host_disconnected(host, wire->slot, DISCONNECT_NONE);
    } else if (wire->open_at_server) {
        Channel channel = packet->route == ROUTE_RELIABLE ? CHANNEL_RELIABLE : CHANNEL_UNRELIABLE;
        host_received(host, wire->slot, channel, packet->data, packet->size);
    }
    if (wire->overhear) {
        wire->overhear(wire->listener, packet);
    }
    free(packet->data);
}

static void arrive_at_client(const SimPacket *packet) {
    SimWire *wire = packet->wire;
    if (!wire->open_at_client) {
        free(packet->data);
        return;
    }
    wire->backlog -= packet->route == ROUTE_RELIABLE ? packet->size : 0;
    wire->bytes_received += packet->size;
    wire->open_at_client = packet->kind != SIM_CLOSED;
    ARRAY_PUSH(&wire->inbox, *packet);
}

uint64_t sim_network_next_us(const SimNetwork *network) {
    return network->in_flight.count > 0 ? network->in_flight.items[0].due_us : NEVER_US;
}

bool sim_network_deliver(SimNetwork *network, Host *host) {
    while (sim_network_next_us(network) <= network->now_us) {
        SimPacket packet = dequeue(network);
        if (packet.to_server) {
            ARRAY_PUSH(&network->unread, packet);
        } else {
            arrive_at_client(&packet);
        }
    }
    if (network->server_stalled || network->unread.count == 0) {
        return false;
    }
    for (size_t i = 0; i < network->unread.count; i++) {
        arrive_at_server(network, host, &network->unread.items[i]);
    }
    network->unread.count = 0;
    return true;
}

void sim_network_cut(SimNetwork *network) {
    for (size_t i = 0; i < network->wires.count; i++) {
        SimWire *wire = network->wires.items[i];
        if (wire->open_at_server) {
            wire->open_at_server = false;
            send_closed(network, wire, false, 0, SIM_TIMEOUT_US);
        }
    }
}

void sim_network_free(SimNetwork *network) {
    for (size_t i = 0; i < network->in_flight.count; i++) {
        free(network->in_flight.items[i].data);
    }
    for (size_t i = 0; i < network->unread.count; i++) {
        free(network->unread.items[i].data);
    }
    for (size_t i = 0; i < network->wires.count; i++) {
        sim_wire_clear_inbox(network->wires.items[i]);
        free(network->wires.items[i]->inbox.items);
        free(network->wires.items[i]);
    }
    free(network->in_flight.items);
    free(network->unread.items);
    free(network->wires.items);
}

SimWire *sim_wire_connect(SimNetwork *network, Address from, const SimConditions *conditions) {
    SimWire *wire = memory_alloc(1, sizeof *wire);
    *wire = (SimWire){
        .network = network, .address = from, .conditions = conditions, .open_at_client = true};
    ARRAY_PUSH(&network->wires, wire);
    launch(network, (SimPacket){.wire = wire, .to_server = true, .kind = SIM_CONNECTED}, NULL);
    return wire;
}

void sim_wire_send(SimNetwork *network, SimWire *wire, ClientRoute route, const uint8_t *data,
                   size_t size) {
    send_data(network, wire, true, route, data, size);
}

void sim_wire_close(SimNetwork *network, SimWire *wire) {
    send_closed(network, wire, true, 0, 0);
}

void sim_wire_drop(SimNetwork *network, SimWire *wire) {
    wire->open_at_client = false;
    send_closed(network, wire, true, 0, SIM_TIMEOUT_US);
}

void sim_wire_clear_inbox(SimWire *wire) {
    for (size_t i = 0; i < wire->inbox.count; i++) {
        if (wire->overhear) {
            wire->overhear(wire->listener, &wire->inbox.items[i]);
        }
        free(wire->inbox.items[i].data);
    }
    wire->inbox.count = 0;
}
