// All that the server holds about one player, for /Inspect and /Export. It also answers "why can't
// they see my body?".
#pragma once

#include "server/host/console/call.h"

// Adds the call's player to its answer, which INSPECT_TEXT words. It always returns true.
bool inspect_player(Call *call);
extern const char INSPECT_TEXT[];

// "tracked", "lost" or "none".
const char *inspect_body_state(const RelayPlayerStatus *status);
