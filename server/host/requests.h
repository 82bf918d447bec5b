// The table of everything that a player who is logged in may send, but poses: for each request, the
// function that handles it and the checks that come first. docs/architecture.md says how to add
// one.
#pragma once

#include "server/game/game.h"

typedef struct Host Host;

// Carries out or refuses any message. It may end any connection, the sender's too.
void requests_handle(Host *host, uint16_t slot, const Message *request);

// The game's part of that, for a game that runs without a host, as in its tests and benchmarks.
void requests_handle_in_game(Game *game, uint16_t slot, const Message *request);
