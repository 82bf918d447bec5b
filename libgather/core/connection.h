// The life of a connection: linking, the handshake, logging in, ending, and trying again. It knows
// nothing of what the server says once it is joined.
#pragma once

#include "base/random.h"
#include "libgather/core/destination.h"
#include "libgather/core/event_queue.h"
#include "libgather/core/handshake.h"
#include "libgather/core/server_clock.h"
#include "libgather/unstable.h"

typedef enum {
    PHASE_WAITING, // for `deadline_us`, to connect
    PHASE_LINKING,
    PHASE_HANDSHAKE,
    PHASE_LOGIN,
    PHASE_JOINED,
    PHASE_CLOSED
} ConnectionPhase;

// What every poll and pose touches comes first, on a few cache lines. A load test has thousands.
typedef struct {
    ClientLink link;
    uint64_t polled_us; // when the last poll began
    ConnectionPhase phase;
    bool failed; // it ends with this poll, or with the next
    bool leaving;
    uint64_t deadline_us; // of the phase
    uint64_t woke_us;     // from a sleep, until the server answers a later ping; else 0
    GatherSession session;
    Random sampling; // these two are for GATHER_POSES_ESTIMATE
    uint32_t passed_over[PATH_COUNT];
    Seal seals[PATH_COUNT];
    ServerClock clock;
    NoiseChannel channel;

    uint64_t datagrams_lost; // on connections that have ended
    bool reconnects;
    bool has_joined;  // ever
    uint32_t retries; // since the last connection that got the whole present
    Random retry_jitter;
    Entropy entropy;
    ClientIdentity identity;
    LoginMessage *login;
    char *ticket; // or NULL
    ClientHandshake handshake;
    ConnectionFailure failure;
    Destinations destinations;
    ConnectionFailure turned_back; // why a journey failed, until the player is back to read it
    char world[WORLD_NAME_LENGTH_MAX + 1];
    char address[WORLD_ADDRESS_LENGTH_MAX + 1];
    char server_name[TITLE_LENGTH_MAX + 1];
} ClientConnection;

// Returns false if a value is out of range. The result borrows `avatar`.
bool client_appearance_make(const char *avatar, float height_m, bool left_handed,
                            Appearance *appearance);

// For a zeroed one, which must not move afterwards. On failure the caller still frees it.
GatherResult client_connection_init(ClientConnection *connection, const GatherClientDef *def,
                                    const ClientLink *link, const uint8_t seed[ENTROPY_SEED_SIZE]);
void client_connection_free(ClientConnection *connection);

uint64_t client_connection_now_us(const ClientConnection *connection);

// Whether it is joined, and is not about to end.
bool client_connection_is_open(const ClientConnection *connection);

uint64_t client_connection_datagrams_lost(const ClientConnection *connection);

// Reads the clock, and starts to connect if that is due.
void client_connection_begin_poll(ClientConnection *connection);

// Fails the connection if its phase has taken too long.
void client_connection_check_deadline(ClientConnection *connection);

// The steps of joining, in order: the link is up, a packet of the greeting or of the handshake has
// come, and `welcome` has. The last returns the features that both ends have.
void client_connection_start_handshake(ClientConnection *connection);
void client_connection_continue_handshake(ClientConnection *connection, uint8_t *packet,
                                          size_t size);
uint32_t client_connection_welcome(ClientConnection *connection, const WelcomeMessage *welcome);

// Encrypts `size` bytes of records in place, which takes room for a tag behind them, and sends
// them.
void client_connection_send_reliable(ClientConnection *connection, uint8_t *records, size_t size);

// For the next login, which would otherwise undo a change.
void client_connection_set_appearance(ClientConnection *connection, const Appearance *appearance);

GatherResult client_connection_set_ticket(ClientConnection *connection, const char *ticket);

// The server has proved that it is still there. After a sleep only a pong does, since anything else
// may have waited in the socket.
void client_connection_hear(ClientConnection *connection);
void client_connection_receive_pong(ClientConnection *connection, uint64_t sent_us,
                                    uint64_t server_us);

// Marks the connection for its end, and aims the next at the other world.
void client_connection_transfer(ClientConnection *connection, const TransferMessage *transfer);

// Starts to leave for good, once what was sent has arrived.
void client_connection_leave(ClientConnection *connection);

// Marks the connection for its end. The first cause is the one reported.
void client_connection_fail(ClientConnection *connection, const char *reason, const char *text);
void client_connection_fail_for_memory(ClientConnection *connection);

// Ends one that has failed, with GATHER_EVENT_DISCONNECTED, and waits to try again or closes. A
// journey that has failed has no event: the client goes back.
void client_connection_end(ClientConnection *connection, EventQueue *events);
