// Decides which of the player's own poses are sent, by the rules in gather/tracking.h, and tells
// the server whose poses they want.
#pragma once

#include "gather/client.h"

// For each new connection, which knows nothing of what the game has set.
void pose_sender_start(GatherClient *client);

// Adds the sender's status line to the events, if it has ever sent a pose.
void pose_sender_report_status(GatherClient *client);
