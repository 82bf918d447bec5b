// The parts of a running host, for what reaches across them: requests, commands, access checks and
// metrics. The parts themselves (connections, players, accounts, game, relay) never see it.
#pragma once

#include "server/host/players.h"
#include "server/host/services.h"

typedef struct Access Access;
typedef struct Api Api;
typedef struct Console Console;
typedef struct Fetch Fetch;
typedef struct Holds Holds;
typedef struct Host Host;
typedef struct Neighbours Neighbours;
typedef struct Reads Reads;
typedef struct Residents Residents;
typedef struct VoiceSeats VoiceSeats;
typedef struct Reports Reports;
typedef struct Scripts Scripts;
typedef struct Travel Travel;

struct Host {
    uint64_t now_us;
    uint64_t started_us;
    int64_t unix_s;
    Settings *settings;
    Log log;
    Services services;
    NoiseKeyPair identity;
    Entropy entropy;
    bool stopping;
    Rate pings;

    Journal journal;
    Error storage_failure; // why, while the journal is failing
    uint64_t commit_failures;

    Reads *reads;
    Holds *holds;
    Residents *residents;
    Fetch *fetches;  // by slot, for the login or the request in hand
    SlotSet waiting; // whose request waits for its fetch

    Game *game;
    Relay *relay;
    Accounts *accounts;
    Access *access;
    Blocks *blocks;
    Reports *reports;
    Console *console;
    Scripts *scripts;
    Api *api;
    Players *players;
    VoiceSeats *voice;
    Travel *travel;
    Neighbours *neighbours;
    Connections connections;
};

// Passes the settings in force to the game, the relay and the players. Call it after any change.
void host_apply_settings(Host *host);

// Whether other worlds may share its database.
bool host_is_shared(const Host *host);
