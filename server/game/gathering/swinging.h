// Turns a player's swings into sessions. A swing decides only whether a session runs, never when it
// rolls, so a client that fakes swings earns what a click would.
#pragma once

#include "server/game/gathering/swing.h"
#include "server/game/limits.h"
#include "server/game/types.h"

typedef struct {
    uint32_t targets[SWING_TARGETS_MAX]; // the nearest resources that accept swings
    uint32_t target_count;
    uint64_t searched_us;
    SwingTrack *track; // NULL until there has been a target; the player owns it
} Swinging;

bool swinging_is_accepted(const Game *game, const ContentKind *kind);

bool swinging_wants_reach(const Game *game, const Player *player);
void swinging_take_reach(Game *game, Player *player, const Reach *reach);
