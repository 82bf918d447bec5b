// The inside of a Host, for the files of server/host.
#pragma once

#include "base/map.h"
#include "base/rate.h"
#include "protocol/slot_set.h"
#include "server/game/game.h"
#include "server/host/access.h"
#include "server/host/accounts.h"
#include "server/host/connection/pacing.h"
#include "server/host/host.h"
#include "server/relay/relay.h"

typedef struct Connection Connection;
typedef struct Console Console;

// Since the start. Bytes are what the host hands to the transport, or takes from it.
typedef struct {
    uint64_t logins;
    uint64_t disconnects[DISCONNECT_REASON_COUNT];
    uint64_t bytes_sent;
    uint64_t bytes_received;
    uint64_t packets_ignored; // forged, replayed or out of place
    uint64_t requests_refused;
    uint64_t commit_failures;
} HostCounters;

struct Host {
    uint64_t now_us;
    uint64_t started_us;
    int64_t unix_s;
    Settings *settings;
    Log log;
    Transport transport;
    Services services;
    NoiseKeyPair identity;
    Entropy entropy;

    Journal journal;
    Error storage_failure; // why, while the journal is failing
    Game *game;
    Relay *relay;
    Accounts *accounts;
    Access *access;
    Console *console;

    Connection *connections[PEERS_MAX]; // by slot; NULL where there is none
    Map slots_by_player;                // of those who are online
    SlotSet unsent;                     // with new records in their outbox
    uint16_t flush_cursor;              // where the next slice of those starts
    Pacing pacing;                      // which of those must wait
    SlotSet held;                       // with records that wait for a commit
    SlotSet unsynced;                   // still being sent the world
    SlotSet timed;                      // with a deadline
    uint64_t next_deadline_us;          // none of those is sooner
    ServerSettingsMessage announced;    // what the players last heard
    CommitNumber announced_commit;
    uint64_t news_cost; // of all reliable messages so far, as players' shares count it
    Rate pings;
    bool stopping;
    HostCounters counters;
};

// Passes the settings in force to the game and the relay, and sends `serverSettings` to everyone
// if what it carries has changed. Call it after any change.
void host_apply_settings(Host *host);
