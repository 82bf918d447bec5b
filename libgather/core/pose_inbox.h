// Handles the records of the pose range. Entries may be lost, repeated or reordered, and they race
// the reliable state; what gets past here is new, and belongs to someone in range.
#pragma once

#include "gather/client.h"
#include "protocol/record.h"

void pose_inbox_receive(GatherClient *client, const Record *record);

// For when the server stops relaying them.
void pose_inbox_drop_bodies(GatherClient *client);
