// What the console's socket and terminal need of the server around them.
#pragma once

#include "server/host/console.h"

#include <uv.h>

typedef struct {
    uv_loop_t *loop;
    Host *host;
    // Called before each command: sets the host's time, and has host_update run before the loop
    // next sleeps.
    void (*wake)(void *context);
    void *context;
} ConsolePort;
