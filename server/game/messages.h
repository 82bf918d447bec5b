// The game's own messages: JSON under a topic, which the server carries and does not read.
#pragma once

#include "server/game/character/character.h"

// A zeroed one, with what it points to, hears nothing.
typedef struct {
    Environment *env;
    Roster *roster;
    // Takes what a player sends to `server`. Without it, that is dropped.
    Refusal (*heard)(void *context, Character *sender, const char *topic, const char *data);
    void *context;
    Rate rates[PEERS_MAX]; // by slot
} GameMessages;

Refusal game_messages_receive(GameMessages *messages, Character *sender,
                              const GameMessageRequest *request);

// From the server to one player, if they are online; or to all, if `to` is NULL. A reliable one
// waits for every change so far. `topic` must be plain text of 1 to ID_LENGTH_MAX bytes, and `data`
// must pass json_check, within JSON_LENGTH_MAX.
void game_messages_send(const GameMessages *messages, const Character *to, const char *topic,
                        const char *data, bool reliably);

// The same, to those within `range_m` of a place.
void game_messages_send_near(const GameMessages *messages, uint32_t space, Position position,
                             double range_m, const char *topic, const char *data, bool reliably);
