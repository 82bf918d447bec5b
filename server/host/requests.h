// The table of everything that a player who is logged in may send, but poses: for each request, the
// function that handles it and the checks that come first. docs/architecture.md says how to add
// one.
#pragma once

#include "server/game/game.h"

typedef struct Host Host;

typedef enum {
    REQUEST_FIRST_TRY,
    REQUEST_RETRY // which is not counted against the player's rates again
} RequestTry;

// Carries out or refuses any message. It may end any connection, the sender's too. Or it returns
// false, having done nothing, and is to be tried again once the slot's fetch is ready.
bool requests_handle(Host *host, uint16_t slot, const Message *request, RequestTry try);

// Whether one of this type queues behind a request that waits. Moves and pings pass it.
bool requests_keep_order(MessageType type);

// The game's part of that, for a game that runs without a host, as in its tests and benchmarks.
void requests_handle_in_game(Game *game, uint16_t slot, const Message *request);
