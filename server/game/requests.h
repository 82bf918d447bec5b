// The checks that come before those of any request or swing.
#pragma once

#include "server/game/ruling.h"
#include "server/game/types.h"

// An action counts against the player's rate.
Refusal requests_admit(const Game *game, Player *player, bool is_action, bool needs_storage);
