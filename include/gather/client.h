// Joining a world, polling it, and leaving.
#ifndef GATHER_CLIENT_H
#define GATHER_CLIENT_H

#include "gather/api.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct GatherClient GatherClient;

enum {
    GATHER_KEY_SIZE = 32,
    GATHER_SOCKETS_MAX = 2
};

typedef enum GatherResult {
    GATHER_OK,
    GATHER_SKIPPED, // a pose was not due, or is held back; that is no failure
    GATHER_ERROR_INVALID,
    GATHER_ERROR_NOT_JOINED,
    GATHER_ERROR_BUSY, // too much waits to be sent; poll, and try again
    GATHER_ERROR_MEMORY,
    GATHER_ERROR_SYSTEM // no socket could be opened
} GatherResult;

// What a client does with the poses of others.
typedef enum GatherPoseMode {
    GATHER_POSES_KEEP,     // keeps them for gather_present
    GATHER_POSES_ANNOUNCE, // also decodes each one into an event
    // These two are for load tests. They keep no record of other players.
    GATHER_POSES_COUNT,   // only counts them
    GATHER_POSES_ESTIMATE // opens one full datagram in eight, and counts its poses eight times
} GatherPoseMode;

// Each of these turns off something that is on by default.
enum {
    GATHER_NO_RECONNECT = 1, // it still follows a transfer
    GATHER_NO_LANE = 2,      // poses travel through ENet
    GATHER_NO_AES = 4,       // the lane uses ChaCha20-Poly1305
    GATHER_NO_OFFLOAD = 8    // the lane does without UDP_GRO
};

// Zero is the default of every field but the first four. The client copies what it points to.
typedef struct GatherClientDef {
    uint32_t size;
    const char *server;        // "HOST" or "HOST:PORT"; the host needs an IPv4 address
    const char *name;          // for a new account; an old one keeps its own
    const uint8_t *secret_key; // GATHER_KEY_SIZE bytes, which are the player's account
    // The keys that the server may have, end to end. Nothing about the player is sent to a server
    // with another. With none, the first key met is trusted: store GatherSession.server_key, and
    // pass it here from then on.
    const uint8_t *pins;
    uint32_t pin_count;
    const char *password;
    const char *invite;
    const char *avatar; // an id that means something to the game
    float height_m;     // from 0.5 to 2.5; 1.6 by default
    bool left_handed;
    GatherPoseMode pose_mode;
    uint32_t flags; // GATHER_NO_*
    // A JWT from the game's backend, whose subject is then the account, on any device. Whoever has
    // it can log in, so pin the server's key.
    const char *ticket;
} GatherClientDef;

typedef enum GatherState {
    GATHER_STATE_CONNECTING,
    GATHER_STATE_JOINED,  // requests can be made; the world is still arriving
    GATHER_STATE_SYNCED,  // the catalog, the player's items and all in range have arrived
    GATHER_STATE_WAITING, // to connect again, after a restart or a lost link
    GATHER_STATE_LEAVING,
    GATHER_STATE_CLOSED // for good
} GatherState;

// The connection and the server's rules. All but `state` is from the last time it joined.
typedef struct GatherSession {
    uint32_t size;
    GatherState state;
    uint32_t player_id;
    const char *server_name;
    uint8_t server_key[GATHER_KEY_SIZE]; // of GatherClientDef.server, also after a transfer
    uint32_t space;                      // where the player is
    bool use_legacy_hand_pose;
    uint32_t tick_ms;
    float view_range_m;
    float speed_max_m_per_s;
    float hop_max_m;     // the longest single move, after standing still
    const char *world;   // its name among those that share a database; else empty
    const char *address; // GatherClientDef.server, or where a transfer led
} GatherSession;

// Totals since the client was made, and the state of its link.
typedef struct GatherStats {
    uint32_t size;
    bool on_lane;
    float round_trip_ms;
    uint64_t bytes_received; // UDP payload
    uint64_t datagrams_lost; // of those that the server sent unreliably
    uint64_t poses_received;
    uint64_t poses_dropped; // of those received: late, or for someone not announced
    uint64_t poses_sent;
    uint64_t pose_gaps;     // times that the game gave no body for over 100 ms, while tracked
    uint64_t losses_sent;   // times that the body was reported lost
    uint32_t body_sequence; // of the last body or loss sent, as receivers see it
} GatherStats;

// The release of the library that is running, such as "1.0.0".
GATHER_API const char *gather_version(void);

// A few words for a person.
GATHER_API const char *gather_result_text(GatherResult result);

// Draws a new secret key. Whoever has it has the account, so store it as you would a password.
GATHER_API GatherResult gather_make_key(uint8_t secret_key[GATHER_KEY_SIZE]);

// The public half of a key, by which a server knows the player.
GATHER_API void gather_public_key(const uint8_t secret_key[GATHER_KEY_SIZE],
                                  uint8_t public_key[GATHER_KEY_SIZE]);

// Makes a client, which starts to connect at its first poll. How that ends is told by an event,
// also where the address, the name or the password will not do.
GATHER_API GatherResult gather_create(const GatherClientDef *def, GatherClient **client);

// Replaces the ticket for every later login; NULL removes it. A session outlasts its ticket, but to
// connect again takes one that has not expired. A client that has joined before, and is refused
// with `ticketExpired`, keeps trying, so that the game can fetch a fresh one and pass it here.
GATHER_API GatherResult gather_set_ticket(GatherClient *client, const char *ticket);

// Frees it at once. Unless it has left, the server is told by one datagram, which may be lost.
GATHER_API void gather_destroy(GatherClient *client);

// Leaves, after the requests already made. Poll on until the state is GATHER_STATE_CLOSED.
GATHER_API void gather_leave(GatherClient *client);

// Takes in what has arrived, sends what is due, and replaces the events. Call it every frame, and
// at least once a second while the game loads.
GATHER_API void gather_poll(GatherClient *client);

// For a program with no frames: poll when one of these sockets is readable, or after
// gather_timeout_ms. They last as long as the client. Returns how many there are: ENet's, then the
// pose lane's, unless that is turned off.
GATHER_API uint32_t gather_sockets(const GatherClient *client,
                                   intptr_t sockets[GATHER_SOCKETS_MAX]);
GATHER_API uint32_t gather_timeout_ms(const GatherClient *client);

// The client's clock, which never steps.
GATHER_API uint64_t gather_now_us(const GatherClient *client);

// The server's pose clock now, as well as it is known. It wraps.
GATHER_API uint32_t gather_server_time_ms(const GatherClient *client);

GATHER_API const GatherSession *gather_session(const GatherClient *client);

// If `stats->size` is not known, it sets that to 0 and fills nothing.
GATHER_API void gather_stats(const GatherClient *client, GatherStats *stats);

#ifdef __cplusplus
}
#endif

#endif
