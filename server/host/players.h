// The players who are online. It puts them into the game and the relay, and carries what those two
// have to say to the connections of everyone concerned.
#pragma once

#include "server/game/game.h"
#include "server/host/accounts.h"
#include "server/host/connection/connections.h"
#include "server/host/safety/blocks.h"
#include "server/host/settings.h"
#include "server/relay/relay.h"

typedef struct Players Players;

// All of it is borrowed.
typedef struct {
    Connections *connections;
    const Accounts *accounts;
    const Blocks *blocks;
    const Settings *settings;
    Entropy *entropy;
    Log log;
} PlayersDef;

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

// Since the start.
typedef struct {
    uint64_t logins;
    uint64_t requests_refused;
} PlayerCounters;

// The game and the relay are made next, with these callbacks, and then attached.
Players *players_create(const PlayersDef *def);
GameCallbacks players_game_callbacks(Players *players);
RelayCallbacks players_relay_callbacks(Players *players);
void players_attach(Players *players, Game *game, Relay *relay);
void players_destroy(Players *players);

// Sends `synced` to those who now have the whole present.
void players_update(Players *players);

// --- Coming and going. ---

// Welcomes a connection whose login was let in, once `after` is on disk. It ends any earlier
// connection of the same player.
void players_join(Players *players, Connection *connection, uint32_t player_id,
                  const LoginMessage *login, CommitNumber after);

// For the ConnectionEnded of one that was playing.
void players_leave(Players *players, const Connection *connection, const char *message);

// Takes the player out of the world at once. They read `message` before the connection closes.
void players_disconnect(Players *players, uint16_t slot, DisconnectReason reason,
                        const char *message);

// --- Who is online. ---

uint32_t players_count(const Players *players);
PlayerCounters players_counters(const Players *players);

// The slot must be playing.
uint32_t players_id_at(const Players *players, uint16_t slot);

// These return false if no such player is online.
bool players_at(const Players *players, uint16_t slot, OnlinePlayer *player);
bool players_find(const Players *players, uint32_t player_id, OnlinePlayer *player);

// --- Reliable messages. ---

// These wait for every change made so far.
void players_send(Players *players, uint16_t slot, const Message *message);
void players_send_all(Players *players, const Message *message);

// To the player and to everyone who sees them. It reports no change, so it waits for no commit.
void players_broadcast(Players *players, uint16_t slot, const Message *message);

// Sends `requestRefused`.
void players_refuse(Players *players, uint16_t slot, MessageType request, const char *reason,
                    const char *message);

// Between these two, all that the player is sent repeats the request's id. If it has one, and was
// neither refused nor answered, the second sends `requestDone`, unless it is given NULL for a
// request that will be tried again.
void players_begin_request(Players *players, uint16_t slot, const Message *request);
void players_end_request(Players *players, const Message *request);

// The request in hand will be answered later, by a message with the id that this returns.
uint32_t players_put_off_request(Players *players);

// Sends `playerUpdated`, with the account's present name, to the player and all who see them.
void players_announce_change(Players *players, uint16_t slot);

// Parts or reunites the player and another, as their blocks now say.
void players_review_block(Players *players, uint16_t slot, uint32_t other_id);

// Sends `serverSettings` to everyone, if what it carries has changed.
void players_announce_settings(Players *players);

// Tells everyone at once that commits have begun to fail, or work again.
void players_announce_storage(Players *players);

// --- The broadcast quota. ---
//
// A limit on requests alone would let one player cost a thousand times as much in a crowd as in a
// room. So each also pays for the messages that they cause, and makes no request while in debt.

// The cost of all reliable messages so far.
uint64_t players_quota_meter(const Players *players);

// Charges the player for all that has been queued for anyone since the meter read `since`.
void players_charge_quota(Players *players, uint16_t slot, uint64_t since);

// For each request. Asking while in debt costs a little too.
bool players_quota_allows(Players *players, uint16_t slot);
