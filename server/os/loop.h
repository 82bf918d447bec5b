// The server's one loop. Whatever wakes it, it then takes one whole turn, always in the same order:
// time, input, the host's work, the next commit, output.
#pragma once

#include "server/os/server_state.h"

typedef struct Loop Loop;

// From here on, signals wait for the loop.
Loop *loop_open(Server *server);

// Runs until the server has stopped, and frees the loop. Returns false if changes are unsaved.
bool loop_run(Loop *loop);
