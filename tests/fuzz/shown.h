// Reads what a client holds, as a game that draws it would, and fails on what a game could not
// draw.
#pragma once

#include "gather/gather.h"

void shown_read_event(const GatherEvent *event);
void shown_present_players(GatherClient *client);

// The catalog, the world and the player's inventory.
void shown_read_world(const GatherClient *client);
