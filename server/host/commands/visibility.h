// Answers "why can't they see my body?".
#pragma once

#include "server/host/console/call.h"

// Adds the link and the poses of the call's player to both forms of its answer.
void visibility_write(Call *call);

// One word for a list: "tracked", "lost" or "none".
const char *visibility_word(const RelayPlayerStatus *status);
