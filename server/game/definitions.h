// The catalog as players are told it.
#pragma once

#include "server/game/types.h"

void definitions_send_all(Game *game, const Player *player);

// Sends everyone the definitions that are new or different since the last call.
void definitions_announce_changes(Game *game);
