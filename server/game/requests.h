// Hands each request of a player to the module that carries it out, and sends back its refusal.
#pragma once

#include "protocol/message.h"
#include "server/game/ruling.h"
#include "server/game/types.h"

// The checks that come before those of any request. It counts one against the player's rate.
Refusal requests_admit(const Game *game, Player *player);

// Returns whether it was carried out.
bool requests_handle(Game *game, Player *player, const Message *request);
