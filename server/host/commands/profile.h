// All that the server holds about one player, for /Inspect and /Export.
#pragma once

#include "server/host/console/call.h"

// Adds the call's player to both forms of its answer.
void profile_write(Call *call);
