// The host's entry points for what arrives from the network.
#include "gather/api.h"
#include "server/host/connection/dispatch.h"
#include "server/host/connection/limits.h"
#include "server/host/connection/unreliable.h"

void host_connected(Host *host, uint16_t slot, Address from) {
    connection_open(host, slot, from);
}

void host_received(Host *host, uint16_t slot, Channel channel, uint8_t *data, size_t size) {
    host->counters.bytes_received += size;
    if (host->connections[slot]) {
        dispatch_packet(host, host->connections[slot], channel, data, size);
    }
}

void host_disconnected(Host *host, uint16_t slot, DisconnectReason reason) {
    if (host->connections[slot]) {
        connection_lost(host, host->connections[slot], reason);
    }
}

uint16_t host_lane_received(Host *host, Address from, uint8_t *data, size_t size) {
    host->counters.bytes_received += size;
    uint16_t slot = PEERS_MAX;
    Connection *connection =
        seal_peek_slot(data, size, &slot) ? connection_playing(host, slot) : NULL;
    if (connection && dispatch_lane(host, connection, from, data, size)) {
        return slot;
    }
    host->counters.packets_ignored++;
    return PEERS_MAX;
}

void host_prefetch(const Host *host, const uint8_t *data, size_t size) {
    uint16_t slot = PEERS_MAX;
    if (seal_peek_slot(data, size, &slot) && slot < PEERS_MAX && host->connections[slot]) {
        unreliable_prefetch(host->connections[slot], false);
        relay_prefetch(host->relay, slot);
    }
}

size_t host_answer_ping(Host *host, const uint8_t *data, size_t size, uint8_t answer[PING_SIZE]) {
    PingAnswer fields = {
        .version_min = PROTOCOL_VERSION_MIN,
        .version_max = PROTOCOL_VERSION_MAX,
        .players = host_player_count(host),
        .players_max = host->settings->max_player_count,
        .needs_password = host->settings->password[0] != '\0',
        .release = GATHER_VERSION,
        .server_name = host->settings->server_name,
    };
    Stream question = stream_reader(data, size, NULL, 0);
    ping_serialize(&question, &fields.token);
    if (question.failed || !rate_allow(&host->pings, PING_RATE, host->now_us)) {
        host->counters.packets_ignored++;
        return 0;
    }
    Stream stream = stream_writer(answer, PING_SIZE);
    ping_answer_serialize(&stream, &fields);
    return stream.failed ? 0 : stream.at;
}
