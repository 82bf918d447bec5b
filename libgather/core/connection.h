// The life of a connection: linking, the handshake, logging in, ending, and trying again.
#pragma once

#include "base/random.h"
#include "gather/client.h"
#include "libgather/core/handshake.h"
#include "libgather/core/retry.h"
#include "protocol/entropy.h"
#include "protocol/message.h"

typedef enum {
    PHASE_WAITING, // for `deadline_us`, to connect
    PHASE_LINKING,
    PHASE_HANDSHAKE,
    PHASE_LOGIN,
    PHASE_JOINED,
    PHASE_CLOSED
} ConnectionPhase;

typedef struct {
    ConnectionPhase phase;
    bool failed; // it ends with this poll, or with the next
    bool leaving;
    uint64_t deadline_us; // of the phase
    Random sampling;      // these two are for GATHER_POSES_ESTIMATE
    uint32_t passed_over[PATH_COUNT];
    Seal seals[PATH_COUNT];
    NoiseChannel channel;

    bool reconnects;
    bool has_joined; // ever
    Retry retry;
    Entropy entropy;
    Identity identity;
    LoginMessage *login;
    Handshake handshake;
    ConnectionFailure failure;
} Connection;

// On failure the caller still calls connection_free.
GatherResult connection_init(Connection *connection, const GatherClientDef *def,
                             const uint8_t seed[ENTROPY_SEED_SIZE]);
void connection_free(Connection *connection);

// Each poll calls the first before the link is serviced, and the second last of all.
void connection_begin_poll(GatherClient *client);
void connection_end_poll(GatherClient *client);

// Whether it is joined, and is not about to end.
bool connection_is_open(const Connection *connection);

// A packet of the greeting or of the handshake.
void connection_receive_handshake(GatherClient *client, uint8_t *packet, size_t size);

void connection_receive_welcome(GatherClient *client, const WelcomeMessage *welcome);

// For the next login, which would otherwise undo a change.
void connection_set_appearance(GatherClient *client, const Appearance *appearance);

// The server has proved that it is still there.
void connection_hear(GatherClient *client);

// Marks the connection for its end. The first cause is the one reported.
void connection_fail(GatherClient *client, const char *reason, const char *text);
void connection_fail_for_memory(GatherClient *client);
