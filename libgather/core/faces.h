// Sending the player's face, and playing back those of others.
#pragma once

#include "protocol/face.h"

void faces_receive(GatherClient *client, const Record *record);
