// Turns a player's swings into sessions. A swing decides only whether a session runs, never when it
// rolls, so a client that fakes swings earns what a click would.
#pragma once

#include "server/game/gathering/swing.h"
#include "server/game/limits.h"
#include "server/game/types.h"

// A resource that a swing could land on, with all that it takes to judge one.
typedef struct {
    uint32_t resource_id;
    float shortfall_m;
    SwingTool tool;
    SwingTarget target;
} Aim;

typedef struct {
    Aim aims[SWING_TARGETS_MAX]; // the nearest first
    uint32_t aim_count;
    uint16_t aimed_yaw;
    uint64_t aim_again_us;
    SwingTrack track;
} Swinging;

bool swinging_is_accepted(const Game *game, const ContentKind *kind);

// Call it when the player's position has changed.
void swinging_unsettle(Game *game, const Player *player);

bool swinging_wants_reach(const Game *game, uint16_t slot);
void swinging_take_reach(Game *game, Player *player, const Reach *reach);
