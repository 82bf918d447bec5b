// One client's connection, from ENet's connect to its end.
#pragma once

#include "server/host/connection/outbox.h"
#include "server/host/host_state.h"

typedef enum {
    STAGE_GREETING,
    STAGE_HANDSHAKE,
    STAGE_LOGIN,
    STAGE_PLAYING,
    STAGE_CLOSING // out of the world; the reason waits in the outbox
} Stage;

// Sent down the lane. Only someone who can be reached at `address` can repeat it.
typedef struct {
    uint64_t value;
    Address address;
    uint64_t made_us;
} LaneToken;

typedef struct {
    Address address;
    uint64_t proven_until_us;
    LaneToken tokens[2]; // the newest first
} Lane;

// What a new viewer is sent about a player, encoded once for all of them.
typedef struct {
    Buffer records; // empty when out of date
    uint8_t generation;
    CommitNumber after;
} Introduction;

typedef struct {
    char request[WORD_LENGTH_MAX + 1];
    char reason[WORD_LENGTH_MAX + 1];
    uint64_t time_us;
} LastRefusal;

struct Connection {
    // Every datagram reads these, so they lie together.
    uint16_t slot;
    Stage stage;
    Address address;
    Rate records;
    uint32_t features;
    uint16_t last_move_sequence;
    uint64_t last_move_us;
    uint64_t datagrams_sent; // on both paths
    Lane lane;
    Outbox outbox;

    uint64_t deadline_us;    // while the slot is in the host's `timed`
    DisconnectReason ending; // why it is closing, or must be once the current call has returned

    NoiseHandshake *handshake; // during that stage alone
    uint16_t version;
    uint8_t key[NOISE_KEY_SIZE];
    NoiseChannel channel;
    size_t catalog_size; // it is sent whole, however large, so it adds to the queue's limit
    Buffer farewell;     // the `disconnected` record, while closing

    // From the login on.
    uint32_t player_id;
    uint64_t joined_us;
    Rate share;                  // what they owe for the news that they have caused
    CommitNumber account_commit; // of the newest change to the name
    bool in_relay;
    Seal seals[PATH_COUNT];
    Introduction introduction;
    LastRefusal last_refusal;
};

void connection_open(Host *host, uint16_t slot, Address from);

// NULL unless a player is in the world at that slot.
Connection *connection_playing(const Host *host, uint16_t slot);

void connection_set_deadline(Host *host, Connection *connection, uint64_t after_us);

// Takes the player out of the world, and closes the connection once it has been told why. This may
// free it.
void connection_end(Host *host, Connection *connection, DisconnectReason reason,
                    const char *message);

// The other end has gone. This frees it.
void connection_lost(Host *host, Connection *connection, DisconnectReason reason);

// Sends a slice of what is ready, and acts on deadlines. Returns when it next has work.
uint64_t connection_update_all(Host *host);

// Frees it, and tells nobody.
void connection_destroy(Host *host, Connection *connection);
