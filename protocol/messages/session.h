// Joining, leaving, the clock, the lane and the player's own place.
#pragma once

#include "protocol/messages/fields.h"

// The first encrypted message.
typedef struct {
    const char *name;
    const char *password;
    const char *invite;
    uint32_t features; // FEATURE_* that the client has
    Appearance appearance;
} LoginMessage;

// The answer to a login, once the account is on disk. The world's state follows, up to `synced`.
typedef struct {
    uint32_t player_id;
    uint16_t slot;    // names this connection in its datagrams
    const char *name; // the account's, which may not be the one asked for
    const char *server_name;
    uint32_t features; // FEATURE_* that both ends have
    uint64_t time_us;  // the server's clock
    SessionKeys keys;
} WelcomeMessage;

// The last message of a connection.
typedef struct {
    const char *reason;
    const char *message;
} DisconnectedMessage;

// On joining, and on every change.
typedef struct {
    bool use_legacy_hand_pose;
    uint32_t tick_ms;
    float view_range_m;
    float speed_max_m_per_s;
    float hop_max_m; // the longest single move, after standing still
} ServerSettingsMessage;

// `synced` has no fields. The player has been sent their own state and what stood in range when
// they joined.

// Words from the server that are not chat.
typedef struct {
    const char *topic;
    const char *text;
} NoticeMessage;

typedef struct {
    uint64_t client_time_us;
} ClockPingMessage;

typedef struct {
    uint64_t client_time_us;
    uint64_t time_us; // the server's clock
} ClockPongMessage;

// Sent on the lane. It proves the way back by repeating the last token that came that way.
typedef struct {
    uint64_t token; // 0 before the first
} LaneProbeMessage;

// The answer to a probe, sent on the lane to where the probe came from.
typedef struct {
    uint64_t token;
} LaneEchoMessage;

// Repeated until it is acknowledged.
typedef struct {
    uint16_t sequence;  // rises with each new move, and wraps
    uint16_t placement; // of the last `placed` that the client has seen
    Root root;
} MoveMessage;

// The server has dealt with this move, whether it took it or not.
typedef struct {
    uint16_t sequence;
} MoveAckMessage;

// The server has put the player here. Moves that name an earlier placement are ignored.
typedef struct {
    uint16_t placement;
    const char *cause; // join, teleport, door or correction
    uint32_t space;
    Root root;
} PlacedMessage;

typedef struct {
    const char *request; // the name of the message
    const char *reason;
    const char *message;
} RequestRefusedMessage;
