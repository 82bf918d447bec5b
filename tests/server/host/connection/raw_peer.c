#include "tests/server/host/connection/raw_peer.h"

#include <check.h>
#include <string.h>

RawPeer raw_connect(Sim *sim, Address from) {
    return (RawPeer){.sim = sim, .wire = sim_wire_connect(&sim->network, from, &sim->conditions)};
}

void raw_send_plain(RawPeer *peer, const void *packet, size_t size) {
    sim_wire_send(&peer->sim->network, peer->wire, ROUTE_RELIABLE, packet, size);
}

static size_t write_hello(uint8_t *packet, uint16_t version_min, uint16_t version_max) {
    Stream stream = stream_writer(packet, GREETING_SIZE_MAX);
    greeting_serialize(&stream, &(Greeting){GREETING_HELLO, version_min, version_max, NULL, NULL});
    return stream.at;
}

void raw_greet(RawPeer *peer, uint16_t version_min, uint16_t version_max) {
    uint8_t packet[GREETING_SIZE_MAX];
    raw_send_plain(peer, packet, write_hello(packet, version_min, version_max));
}

static SimPacket await_data(RawPeer *peer) {
    for (;;) {
        SIM_RUN_UNTIL(peer->sim, peer->taken < peer->wire->inbox.count);
        SimPacket packet = peer->wire->inbox.items[peer->taken++];
        if (packet.kind == SIM_DATA) {
            return packet;
        }
    }
}

Greeting raw_await_greeting(RawPeer *peer) {
    SimPacket packet = await_data(peer);
    Stream stream = stream_reader(packet.data, packet.size, peer->text.text, sizeof peer->text);
    Greeting greeting = {0};
    greeting_serialize(&stream, &greeting);
    ck_assert(!stream.failed);
    return greeting;
}

RawPeer raw_secure(Sim *sim, const char *name) {
    RawPeer peer = raw_connect(sim, (Address)ADDRESS_IPV4(127, 0, 0, 1, 4000));
    uint8_t packet[GREETING_SIZE_MAX];
    size_t size = write_hello(packet, PROTOCOL_VERSION_MIN, PROTOCOL_VERSION_MAX);
    raw_send_plain(&peer, packet, size);
    ck_assert_int_eq(raw_await_greeting(&peer).kind, GREETING_ACCEPTANCE);

    uint8_t secret[NOISE_KEY_SIZE];
    crypto_hash_sha256(secret, (const uint8_t *)name, strlen(name));
    NoiseKeyPair identity = noise_key_pair(secret);
    NoiseHandshake handshake;
    noise_start(&handshake, NOISE_INITIATOR, &identity, identity.public_key, packet, size);
    raw_send_plain(&peer, packet, noise_write(&handshake, NULL, 0, packet));
    SimPacket answer = await_data(&peer);
    const uint8_t *payload;
    ck_assert(noise_read(&handshake, answer.data, answer.size, &payload, &size));
    raw_send_plain(&peer, packet, noise_write(&handshake, NULL, 0, packet));
    peer.channel = noise_finish(&handshake);
    return peer;
}

RawPeer raw_join(Sim *sim, const char *name) {
    RawPeer peer = raw_secure(sim, name);
    LoginMessage login = {
        .name = name, .features = FEATURE_LANE, .appearance.height_mm = HEIGHT_DEFAULT_MM};
    raw_send(&peer, ROUTE_RELIABLE, (Message){MESSAGE_LOGIN, .login = login});
    WelcomeMessage welcome = raw_await(&peer, MESSAGE_WELCOME).welcome;
    for (int path = 0; path < PATH_COUNT; path++) {
        seal_init(&peer.seals[path], CIPHER_CHACHA20_POLY1305, welcome.slot,
                  welcome.keys.to_server[path], welcome.keys.to_client[path]);
    }
    return peer;
}

static Seal *seal_of(RawPeer *peer, ClientRoute route) {
    return &peer->seals[route == ROUTE_LANE ? PATH_LANE : PATH_TRANSPORT];
}

void raw_send_records(RawPeer *peer, ClientRoute route, const uint8_t *records, size_t size) {
    uint8_t packet[SERVER_PACKET_SIZE_MAX];
    if (route == ROUTE_RELIABLE) {
        noise_encrypt(&peer->channel, memcpy(packet, records, size), size);
        size += CIPHER_TAG_SIZE;
    } else {
        memcpy(packet + SEAL_HEADER_SIZE, records, size);
        size += SEAL_OVERHEAD;
        seal_encrypt(seal_of(peer, route), packet, size);
    }
    sim_wire_send(&peer->sim->network, peer->wire, route, packet, size);
}

void raw_send(RawPeer *peer, ClientRoute route, Message message) {
    uint8_t record[RECORD_SIZE_MAX];
    Stream stream = stream_writer(record, sizeof record);
    message_write(&stream, &message);
    raw_send_records(peer, route, record, stream.at);
}

static Stream open_packet(RawPeer *peer, SimPacket packet) {
    if (packet.route == ROUTE_RELIABLE) {
        ck_assert(noise_decrypt(&peer->channel, packet.data, packet.size));
        return stream_reader(packet.data, packet.size - CIPHER_TAG_SIZE, NULL, 0);
    }
    if (!seal_decrypt(seal_of(peer, packet.route), packet.data, packet.size)) {
        return (Stream){0};
    }
    return stream_reader(packet.data + SEAL_HEADER_SIZE, packet.size - SEAL_OVERHEAD, NULL, 0);
}

Message raw_await(RawPeer *peer, MessageType type) {
    Record record = {0};
    while (record.type != type) {
        if (!record_next(&peer->records, &record)) {
            peer->records = open_packet(peer, await_data(peer));
        }
    }
    Message message;
    ck_assert(message_read(&record, FROM_SERVER, &message, &peer->text) == MESSAGE_READ_OK);
    return message;
}

size_t raw_count(const RawPeer *peer, ClientRoute route) {
    size_t count = 0;
    for (size_t i = 0; i < peer->wire->inbox.count; i++) {
        const SimPacket *packet = &peer->wire->inbox.items[i];
        count += packet->kind == SIM_DATA && packet->route == route;
    }
    return count;
}
