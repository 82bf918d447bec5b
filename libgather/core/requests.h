// What the rest of the core needs of the file behind gather/requests.h.
#pragma once

#include "gather/client.h"
#include "protocol/messages/fields.h"

// Returns false if a value is out of range. The result borrows `avatar`.
bool requests_make_appearance(const char *avatar, float height_m, bool left_handed,
                              Appearance *appearance);

// Tells a new connection whom the game follows, and its budget.
void requests_repeat_wishes(GatherClient *client);
