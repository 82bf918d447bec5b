// The client's side of the greeting and of the Noise handshake, packet by packet.
#pragma once

#include "protocol/greeting.h"
#include "protocol/noise.h"

enum {
    HANDSHAKE_PACKET_SIZE_MAX = 128
};

// Who the client is, and which servers it trusts.
typedef struct {
    NoiseKeyPair keys;
    uint8_t *pins; // for the server that the game named
    uint32_t pin_count;
} ClientIdentity;

typedef struct {
    const uint8_t *keys; // end to end; with none, any server will do
    uint32_t count;
} Pins;

typedef struct {
    NoiseHandshake noise;
    uint16_t version; // 0 until the server accepts
    // The packet to send after each step that did not fail.
    uint8_t reply[HANDSHAKE_PACKET_SIZE_MAX];
    size_t reply_size;
} ClientHandshake;

typedef enum {
    HANDSHAKE_GOING_ON,
    HANDSHAKE_DONE, // after the reply, call noise_finish
    HANDSHAKE_FAILED
} HandshakeStep;

typedef struct {
    char reason[WORD_LENGTH_MAX + 1];
    char text[SENTENCE_LENGTH_MAX + 1];
} ConnectionFailure;

void client_handshake_start(ClientHandshake *handshake, const ClientIdentity *identity,
                            const uint8_t ephemeral_secret[NOISE_KEY_SIZE]);

// The server's key is checked against the pins before the reply that would name the client.
HandshakeStep client_handshake_receive(ClientHandshake *handshake, Pins pins, uint8_t *packet,
                                       size_t size, ConnectionFailure *failure);

// Whether the packet is a plain refusal. If so, it fills `failure`.
bool client_handshake_read_refusal(const uint8_t *packet, size_t size, ConnectionFailure *failure);
