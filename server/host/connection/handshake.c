#include "server/host/connection/handshake.h"

#include "protocol/greeting.h"
#include "server/host/connection/limits.h"

#include <stdlib.h>
#include <string.h>

static void send_plain(Host *host, const Connection *connection, const uint8_t *data, size_t size) {
    host->transport.send(host->transport.context, connection->slot, CHANNEL_RELIABLE, data, size);
    host->counters.bytes_sent += size;
}

static void send_greeting(Host *host, const Connection *connection, Greeting greeting) {
    uint8_t packet[GREETING_SIZE_MAX];
    Stream stream = stream_writer(packet, sizeof packet);
    greeting_serialize(&stream, &greeting);
    send_plain(host, connection, packet, stream.at);
}

void handshake_refuse(Host *host, const Connection *connection, DisconnectReason reason,
                      const char *message) {
    send_greeting(host, connection,
                  (Greeting){GREETING_REFUSAL, PROTOCOL_VERSION_MIN, PROTOCOL_VERSION_MAX,
                             disconnect_word(reason), message});
}

static void refuse_version(Host *host, Connection *connection, const Greeting *hello) {
    Error why;
    error_set(&why,
              "This server speaks versions %d to %d of the protocol, and your game speaks %u to "
              "%u. The %s needs an update.",
              PROTOCOL_VERSION_MIN, PROTOCOL_VERSION_MAX, hello->version_min, hello->version_max,
              hello->version_min > PROTOCOL_VERSION_MAX ? "server" : "game");
    connection_end(host, connection, DISCONNECT_VERSION, why.message);
}

static void receive_hello(Host *host, Connection *connection, const uint8_t *packet, size_t size) {
    Greeting hello = {0};
    Stream stream = stream_reader(packet, size, NULL, 0);
    greeting_serialize(&stream, &hello);
    if (stream.failed || hello.kind != GREETING_HELLO) {
        connection_end(host, connection, DISCONNECT_PROTOCOL,
                       "This is a gatherd server, and that was not its greeting.");
        return;
    }
    uint16_t version = MIN_OF(hello.version_max, PROTOCOL_VERSION_MAX);
    if (version < MAX_OF(hello.version_min, PROTOCOL_VERSION_MIN)) {
        refuse_version(host, connection, &hello);
        return;
    }
    uint8_t ephemeral[NOISE_KEY_SIZE];
    entropy_draw(&host->entropy, ephemeral, sizeof ephemeral);
    connection->handshake = memory_alloc(1, sizeof *connection->handshake);
    noise_start(connection->handshake, NOISE_RESPONDER, &host->identity, ephemeral, packet, size);
    sodium_memzero(ephemeral, sizeof ephemeral);
    connection->version = version;
    connection->stage = STAGE_HANDSHAKE;
    send_greeting(host, connection, (Greeting){GREETING_ACCEPTANCE, version, version, NULL, NULL});
}

// The payload repeats the version, since the acceptance itself is not authenticated.
static bool answer(Host *host, Connection *connection) {
    uint8_t payload[sizeof connection->version];
    Stream stream = stream_writer(payload, sizeof payload);
    stream_u16(&stream, &connection->version);
    uint8_t packet[NOISE_OVERHEAD_MAX + sizeof payload];
    size_t size = noise_write(connection->handshake, payload, sizeof payload, packet);
    if (size > 0) {
        send_plain(host, connection, packet, size);
    }
    return size > 0;
}

static bool receive_noise(Host *host, Connection *connection, uint8_t *packet, size_t size) {
    NoiseHandshake *handshake = connection->handshake;
    const uint8_t *payload;
    size_t payload_size;
    if (!noise_read(handshake, packet, size, &payload, &payload_size)) {
        return false;
    }
    if (handshake->messages_done == 1) {
        return answer(host, connection);
    }
    memcpy(connection->key, handshake->remote_identity, sizeof connection->key);
    connection->channel = noise_finish(handshake);
    handshake_free(connection);
    connection->stage = STAGE_LOGIN;
    return true;
}

void handshake_take_packet(Host *host, Connection *connection, uint8_t *packet, size_t size) {
    connection_set_deadline(host, connection, HANDSHAKE_STEP_TIMEOUT_US);
    if (connection->stage == STAGE_GREETING) {
        receive_hello(host, connection, packet, size);
    } else if (!receive_noise(host, connection, packet, size)) {
        connection_end(host, connection, DISCONNECT_PROTOCOL, "The Noise handshake failed.");
    }
}

void handshake_free(Connection *connection) {
    if (connection->handshake) {
        sodium_memzero(connection->handshake, sizeof *connection->handshake);
        free(connection->handshake);
        connection->handshake = NULL;
    }
}
