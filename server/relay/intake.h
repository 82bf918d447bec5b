// The checks on what a player sends.
#pragma once

#include "server/relay/state.h"

// Takes a body, a loss or a hand pose, which `is_whole` unless its record was cut short. Returns
// whether it is the player's pose from now.
bool intake_pose(Relay *relay, Player *player, const PoseRequest *request, bool is_whole);

// Lets in a pose that came too soon, once it is in time.
void intake_upkeep(Relay *relay, Player *player);

// Drops the player's body at once, for legacy mode.
void intake_stop_body(Relay *relay, Player *player);
