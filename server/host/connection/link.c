#include "server/host/connection/link.h"

#include "base/memory.h"
#include "base/prefetch.h"
#include "protocol/greeting.h"
#include "server/host/connection/connection_limits.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void send_packet(Link *link, Channel channel, const uint8_t *data, size_t size) {
    link->peer.transport->send(link->peer.handle, channel, data, size);
    *link->bytes_sent += size;
}

static void free_handshake(Link *link) {
    if (link->handshake) {
        sodium_memzero(link->handshake, sizeof *link->handshake);
        free(link->handshake);
        link->handshake = NULL;
    }
}

void link_free(Link *link) {
    free_handshake(link);
    sodium_memzero(link, sizeof *link);
}

// --- The greeting and the handshake. ---

static void send_greeting(Link *link, Greeting greeting) {
    uint8_t packet[GREETING_SIZE_MAX];
    Stream stream = stream_writer(packet, sizeof packet);
    greeting_serialize(&stream, &greeting);
    send_packet(link, CHANNEL_RELIABLE, packet, stream.at);
}

void link_refuse(Link *link, DisconnectReason reason, const char *message) {
    assert(!link->is_secure);
    send_greeting(link, (Greeting){GREETING_REFUSAL, PROTOCOL_VERSION_MIN, PROTOCOL_VERSION_MAX,
                                   disconnect_word(reason), message});
}

static DisconnectReason choose_version(Link *link, const uint8_t *packet, size_t size, Error *why) {
    Greeting hello = {0};
    Stream stream = stream_reader(packet, size, NULL, 0);
    greeting_serialize(&stream, &hello);
    if (stream.failed || hello.kind != GREETING_HELLO) {
        error_set(why, "This is a gatherd server, and that was not its greeting.");
        return DISCONNECT_PROTOCOL;
    }
    link->version = MIN_OF(hello.version_max, PROTOCOL_VERSION_MAX);
    if (link->version < MAX_OF(hello.version_min, PROTOCOL_VERSION_MIN)) {
        error_set(why,
                  "This server speaks versions %d to %d of the protocol, and your game speaks %u "
                  "to %u. The %s needs an update.",
                  PROTOCOL_VERSION_MIN, PROTOCOL_VERSION_MAX, hello.version_min, hello.version_max,
                  hello.version_min > PROTOCOL_VERSION_MAX ? "server" : "game");
        return DISCONNECT_VERSION;
    }
    return DISCONNECT_NONE;
}

static bool continue_noise(Link *link, uint8_t *packet, size_t size) {
    NoiseHandshake *handshake = link->handshake;
    const uint8_t *ignored;
    if (!noise_read(handshake, packet, size, &ignored, &size)) {
        return false;
    }
    if (handshake->messages_done > 1) {
        memcpy(link->client_key, handshake->remote_identity, sizeof link->client_key);
        link->channel = noise_finish(handshake);
        link->is_secure = true;
        free_handshake(link);
        return true;
    }
    // The payload repeats the version, since the acceptance itself is not authenticated.
    uint8_t payload[sizeof link->version];
    Stream stream = stream_writer(payload, sizeof payload);
    stream_u16(&stream, &link->version);
    uint8_t answer[NOISE_OVERHEAD_MAX + sizeof payload];
    size = noise_write(handshake, payload, sizeof payload, answer);
    if (size > 0) {
        send_packet(link, CHANNEL_RELIABLE, answer, size);
    }
    return size > 0;
}

DisconnectReason link_handshake(Link *link, const NoiseKeyPair *identity, Entropy *entropy,
                                uint8_t *packet, size_t size, Error *why) {
    assert(!link->is_secure);
    if (link->handshake) {
        error_set(why, "The Noise handshake failed.");
        return continue_noise(link, packet, size) ? DISCONNECT_NONE : DISCONNECT_PROTOCOL;
    }
    DisconnectReason refusal = choose_version(link, packet, size, why);
    if (refusal == DISCONNECT_NONE) {
        uint8_t ephemeral[NOISE_KEY_SIZE];
        entropy_draw(entropy, ephemeral, sizeof ephemeral);
        link->handshake = memory_alloc(1, sizeof *link->handshake);
        noise_start(link->handshake, NOISE_RESPONDER, identity, ephemeral, packet, size);
        sodium_memzero(ephemeral, sizeof ephemeral);
        send_greeting(link,
                      (Greeting){GREETING_ACCEPTANCE, link->version, link->version, NULL, NULL});
    }
    return refusal;
}

// --- The reliable channel. ---

// The size of as many whole records as fit in `room`.
static size_t whole_records(const uint8_t *records, size_t size, size_t room) {
    if (size <= room) {
        return size;
    }
    Stream stream = stream_reader(records, room, NULL, 0);
    size_t whole = 0;
    for (Record record; record_next(&stream, &record);) {
        whole = stream.at;
    }
    assert(whole > 0);
    return whole;
}

uint32_t link_send_reliable(Link *link, const uint8_t *records, size_t size) {
    assert(link->is_secure);
    uint32_t packet_count = 0;
    for (size_t sent = 0; sent < size; packet_count++) {
        uint8_t packet[SERVER_PACKET_SIZE_MAX];
        size_t one = whole_records(records + sent, size - sent, sizeof packet - CIPHER_TAG_SIZE);
        noise_encrypt(&link->channel, memcpy(packet, records + sent, one), one);
        send_packet(link, CHANNEL_RELIABLE, packet, one + CIPHER_TAG_SIZE);
        sent += one;
    }
    return packet_count;
}

// --- Datagrams. ---

void link_open_datagrams(Link *link, uint16_t slot, uint32_t features, Entropy *entropy,
                         DatagramKeys *keys) {
    assert(link->is_secure && link->datagrams_sent == 0);
    link->features = link->peer.transport->send_lane && (features & FEATURE_LANE) ? features : 0;
    // Each path and direction counts its nonces from 0, so each needs a fresh key of its own.
    entropy_draw(entropy, keys, sizeof *keys);
    for (int path = 0; path < PATH_COUNT; path++) {
        bool aes = path == PATH_LANE && (link->features & FEATURE_LANE_AES);
        seal_init(&link->seals[path], aes ? CIPHER_AES_256_GCM : CIPHER_CHACHA20_POLY1305, slot,
                  keys->to_client[path], keys->to_server[path]);
    }
}

static void send_by_path(Link *link, Path path, Address to, uint8_t *datagrams, size_t size) {
    size_t full_size = link_datagram_size_max(link, path);
    for (size_t at = 0; at < size; at += full_size) {
        size_t one = MIN_OF(full_size, size - at);
        seal_encrypt(&link->seals[path], datagrams + at, one);
        link->datagrams_sent++;
        if (path == PATH_TRANSPORT) {
            send_packet(link, CHANNEL_UNRELIABLE, datagrams + at, one);
        }
    }
    if (path == PATH_LANE) {
        link->peer.transport->send_lane(link->peer.handle, to, datagrams, size);
        *link->bytes_sent += size;
    }
}

static void send_message(Link *link, Path path, Address to, const Message *message) {
    uint8_t datagram[TRANSPORT_DATAGRAM_SIZE_MIN];
    Stream stream = stream_writer(datagram + SEAL_HEADER_SIZE, sizeof datagram - SEAL_OVERHEAD);
    message_write(&stream, message);
    assert(!stream.failed);
    send_by_path(link, path, to, datagram, stream.at + SEAL_OVERHEAD);
}

void link_send_datagrams(Link *link, uint64_t now_us, uint8_t *datagrams, size_t size) {
    send_by_path(link, link_path(link, now_us), link->lane_address, datagrams, size);
}

void link_send_unreliable(Link *link, uint64_t now_us, const Message *message) {
    send_message(link, link_path(link, now_us), link->lane_address, message);
}

// The lane may come from another port, but not from another address: a client could otherwise aim
// its echoes at a stranger.
bool link_open_lane_datagram(Link *link, Address from, uint8_t *datagram, size_t size) {
    return (link->features & FEATURE_LANE) && address_same_ip(from, link->peer.address) &&
           size <= DATAGRAM_SIZE_MAX && seal_decrypt(&link->seals[PATH_LANE], datagram, size);
}

static bool was_sent_to(const LaneToken *token, Address address) {
    return token->value != 0 && address_equal(token->address, address);
}

void link_answer_probe(Link *link, uint64_t now_us, Entropy *entropy, Address from,
                       uint64_t token) {
    assert(link->features & FEATURE_LANE);
    for (size_t i = 0; i < COUNT_OF(link->lane_tokens); i++) {
        if (link->lane_tokens[i].value == token && was_sent_to(&link->lane_tokens[i], from)) {
            link->lane_address = from;
            link->lane_proven_until_us = now_us + LANE_PROOF_US;
        }
    }
    // A token that stayed the same would let a client that no longer hears us keep the lane open.
    LaneToken *newest = &link->lane_tokens[0];
    if (!was_sent_to(newest, from) || now_us - newest->made_us >= LANE_TOKEN_US) {
        link->lane_tokens[1] = *newest;
        *newest = (LaneToken){.address = from, .made_us = now_us};
        entropy_draw(entropy, &newest->value, sizeof newest->value);
    }
    send_message(link, PATH_LANE, from,
                 &(Message){MESSAGE_LANE_ECHO, .lane_echo = {newest->value}});
}

void link_prefetch(const Link *link, bool is_sending) {
    const Seal *seal = &link->seals[PATH_LANE];
    prefetch_bytes(seal, offsetof(Seal, sending));
    cipher_prefetch(is_sending ? &seal->sending : &seal->receiving);
}
