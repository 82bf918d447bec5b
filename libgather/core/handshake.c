#include "libgather/core/handshake.h"

#include "base/text.h"

#include <string.h>

static HandshakeStep fail(ConnectionFailure *failure, const char *reason, const char *text) {
    text_copy(failure->reason, sizeof failure->reason, reason);
    text_copy(failure->text, sizeof failure->text, text);
    return HANDSHAKE_FAILED;
}

void client_handshake_start(ClientHandshake *handshake, const ClientIdentity *identity,
                            const uint8_t ephemeral_secret[NOISE_KEY_SIZE]) {
    *handshake = (ClientHandshake){0};
    Greeting hello = {.kind = GREETING_HELLO,
                      .version_min = PROTOCOL_VERSION_MIN,
                      .version_max = PROTOCOL_VERSION_MAX};
    Stream stream = stream_writer(handshake->reply, sizeof handshake->reply);
    greeting_serialize(&stream, &hello);
    handshake->reply_size = stream.at;
    noise_start(&handshake->noise, NOISE_INITIATOR, &identity->keys, ephemeral_secret,
                handshake->reply, handshake->reply_size);
}

bool client_handshake_read_refusal(const uint8_t *packet, size_t size, ConnectionFailure *failure) {
    char text[GREETING_SIZE_MAX];
    Greeting greeting = {0};
    Stream stream = stream_reader(packet, size, text, sizeof text);
    greeting_serialize(&stream, &greeting);
    if (stream.failed || greeting.kind != GREETING_REFUSAL) {
        return false;
    }
    fail(failure, greeting.reason, greeting.message);
    return true;
}

static HandshakeStep read_acceptance(ClientHandshake *handshake, const uint8_t *packet, size_t size,
                                     ConnectionFailure *failure) {
    Greeting greeting = {0};
    Stream stream = stream_reader(packet, size, NULL, 0);
    greeting_serialize(&stream, &greeting);
    if (stream.failed || greeting.kind != GREETING_ACCEPTANCE) {
        return fail(failure, "protocol", "What answered there is not a gatherd server.");
    }
    if (greeting.version_min < PROTOCOL_VERSION_MIN ||
        greeting.version_min > PROTOCOL_VERSION_MAX) {
        return fail(failure, "version", "The server chose a version that was not offered.");
    }
    handshake->version = greeting.version_min;
    handshake->reply_size = noise_write(&handshake->noise, NULL, 0, handshake->reply);
    return HANDSHAKE_GOING_ON;
}

static bool is_trusted(Pins pins, const uint8_t key[NOISE_KEY_SIZE]) {
    for (size_t i = 0; i < pins.count; i++) {
        if (memcmp(pins.keys + i * NOISE_KEY_SIZE, key, NOISE_KEY_SIZE) == 0) {
            return true;
        }
    }
    return pins.count == 0;
}

static HandshakeStep read_proof(ClientHandshake *handshake, Pins pins, uint8_t *packet, size_t size,
                                ConnectionFailure *failure) {
    const uint8_t *payload;
    size_t payload_size;
    if (!noise_read(&handshake->noise, packet, size, &payload, &payload_size)) {
        return fail(failure, "protocol", "The server did not prove its key.");
    }
    uint16_t version = 0;
    Stream stream = stream_reader(payload, payload_size, NULL, 0);
    stream_u16(&stream, &version);
    if (version != handshake->version) {
        return fail(failure, "protocol", "The server's greeting was changed on its way here.");
    }
    if (!is_trusted(pins, handshake->noise.remote_identity)) {
        char key[2 * NOISE_KEY_SIZE + 1];
        sodium_bin2hex(key, sizeof key, handshake->noise.remote_identity, NOISE_KEY_SIZE);
        text_copy(failure->reason, sizeof failure->reason, "serverKey");
        text_format(failure->text, sizeof failure->text,
                    "The server's key is not the pinned one, so it may be an impostor. It is %s.",
                    key);
        return HANDSHAKE_FAILED;
    }
    handshake->reply_size = noise_write(&handshake->noise, NULL, 0, handshake->reply);
    return handshake->reply_size > 0 ? HANDSHAKE_DONE
                                     : fail(failure, "protocol", "The server's key is a weak one.");
}

HandshakeStep client_handshake_receive(ClientHandshake *handshake, Pins pins, uint8_t *packet,
                                       size_t size, ConnectionFailure *failure) {
    if (client_handshake_read_refusal(packet, size, failure)) {
        return HANDSHAKE_FAILED;
    }
    return handshake->version == 0 ? read_acceptance(handshake, packet, size, failure)
                                   : read_proof(handshake, pins, packet, size, failure);
}
