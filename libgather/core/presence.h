// What the rest of the core needs of the file behind gather/presence.h.
#pragma once

#include "gather/client.h"

// Adds a status line to the events for each remote player who has sent a pose.
void presence_report_status(GatherClient *client);
