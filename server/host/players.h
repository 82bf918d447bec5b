// The players who are online, as the console sees and steers them.
#pragma once

#include "server/host/host_state.h"

typedef struct {
    uint16_t slot;
    uint32_t player_id;
    Address address;
    uint64_t joined_us;
    uint32_t round_trip_ms;
    size_t reliable_backlog;
    bool on_lane;
    CipherKind lane_cipher;
    // The last request of theirs that was refused; empty if there has been none.
    char refused_request[WORD_LENGTH_MAX + 1];
    char refused_reason[WORD_LENGTH_MAX + 1];
    uint64_t refused_us;
} OnlinePlayer;

// These return false if no such player is online.
bool players_at(const Host *host, uint16_t slot, OnlinePlayer *player);
bool players_find(const Host *host, uint32_t player_id, OnlinePlayer *player);

// These wait for every change made so far.
void players_send(Host *host, uint16_t slot, const Message *message);
void players_send_all(Host *host, const Message *message);

// To the player and to everyone who sees them. It reports no change, so it waits for no commit.
void players_broadcast(Host *host, uint16_t slot, const Message *message);

// Sends `requestRefused`.
void players_refuse(Host *host, uint16_t slot, MessageType request, const char *reason,
                    const char *message);

// Takes the player out of the world at once. They read `message` before the connection closes.
void players_disconnect(Host *host, uint16_t slot, DisconnectReason reason, const char *message);

// Sends `playerUpdated`, with the account's present name, to the player and all who see them.
void players_announce_change(Host *host, uint16_t slot);
