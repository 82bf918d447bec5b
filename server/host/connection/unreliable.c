#include "server/host/connection/unreliable.h"

#include "base/prefetch.h"
#include "server/host/connection/limits.h"

static uint32_t offered_features(const Settings *settings) {
    if (!settings->use_lane) {
        return 0;
    }
    return FEATURE_LANE | (settings->use_aes && cipher_has_aes() ? FEATURE_LANE_AES : 0);
}

void unreliable_open(Host *host, Connection *connection, uint32_t client_features,
                     DatagramKeys *keys) {
    connection->features =
        client_features & FEATURE_LANE ? client_features & offered_features(host->settings) : 0;
    entropy_draw(&host->entropy, keys, sizeof *keys);
    for (int path = 0; path < PATH_COUNT; path++) {
        bool aes = path == PATH_LANE && (connection->features & FEATURE_LANE_AES);
        seal_init(&connection->seals[path], aes ? CIPHER_AES_256_GCM : CIPHER_CHACHA20_POLY1305,
                  connection->slot, keys->to_client[path], keys->to_server[path]);
    }
}

Path unreliable_path(const Host *host, const Connection *connection) {
    return host->now_us < connection->lane.proven_until_us ? PATH_LANE : PATH_TRANSPORT;
}

void unreliable_prefetch(const Connection *connection, bool is_sending) {
    const Seal *seal = &connection->seals[PATH_LANE];
    prefetch_bytes(connection, offsetof(Connection, deadline_us));
    prefetch_bytes(seal, offsetof(Seal, sending));
    cipher_prefetch(is_sending ? &seal->sending : &seal->receiving);
}

size_t unreliable_datagram_size_max(Path path) {
    return path == PATH_LANE ? DATAGRAM_SIZE_MAX : UNRELIABLE_SIZE_MAX;
}

void unreliable_send_datagrams(Host *host, Connection *connection, uint8_t *datagrams,
                               size_t size) {
    const Transport *transport = &host->transport;
    Path path = unreliable_path(host, connection);
    size_t full_size = unreliable_datagram_size_max(path);
    for (size_t at = 0; at < size; at += full_size) {
        size_t one = MIN_OF(full_size, size - at);
        seal_encrypt(&connection->seals[path], datagrams + at, one);
        connection->datagrams_sent++;
        if (path == PATH_TRANSPORT) {
            transport->send(transport->context, connection->slot, CHANNEL_UNRELIABLE,
                            datagrams + at, one);
        }
    }
    if (path == PATH_LANE) {
        transport->send_lane(transport->context, connection->slot, connection->lane.address,
                             datagrams, size);
    }
    host->counters.bytes_sent += size;
}

// Lays the message out as a datagram that is ready to seal, and returns its size.
static size_t lay_out(const Message *message, uint8_t datagram[UNRELIABLE_SIZE_MAX]) {
    Stream stream = stream_writer(datagram + SEAL_HEADER_SIZE, UNRELIABLE_SIZE_MAX - SEAL_OVERHEAD);
    message_write(&stream, message);
    return stream.at + SEAL_OVERHEAD;
}

void unreliable_send(Host *host, Connection *connection, const Message *message) {
    uint8_t datagram[UNRELIABLE_SIZE_MAX];
    unreliable_send_datagrams(host, connection, datagram, lay_out(message, datagram));
}

static bool was_sent_to(const LaneToken *token, Address address) {
    return token->value != 0 && address_equal(token->address, address);
}

void unreliable_probed(Host *host, Connection *connection, Address from, uint64_t token) {
    Lane *lane = &connection->lane;
    for (size_t i = 0; i < COUNT_OF(lane->tokens); i++) {
        if (lane->tokens[i].value == token && was_sent_to(&lane->tokens[i], from)) {
            lane->address = from;
            lane->proven_until_us = host->now_us + LANE_PROOF_US;
        }
    }
    // A token that stayed the same would let a client that no longer hears us keep the lane open.
    LaneToken *newest = &lane->tokens[0];
    if (!was_sent_to(newest, from) || host->now_us - newest->made_us >= LANE_TOKEN_US) {
        lane->tokens[1] = *newest;
        *newest = (LaneToken){.address = from, .made_us = host->now_us};
        entropy_draw(&host->entropy, &newest->value, sizeof newest->value);
    }
    uint8_t datagram[UNRELIABLE_SIZE_MAX];
    size_t size = lay_out(&(Message){MESSAGE_LANE_ECHO, .lane_echo = {newest->value}}, datagram);
    seal_encrypt(&connection->seals[PATH_LANE], datagram, size);
    connection->datagrams_sent++;
    host->transport.send_lane(host->transport.context, connection->slot, from, datagram, size);
    host->counters.bytes_sent += size;
}
