// The event loop. Whatever wakes it, it then takes one whole turn, and sleeps until the time that
// the turn returns. It also measures what those turns cost.
#pragma once

#include "server/host/services.h"

#include <uv.h>

typedef struct {
    uint64_t (*turn)(void *context, uint64_t now_us);
    void (*signal)(void *context, int number); // SIGTERM, SIGINT or SIGHUP; a turn follows
    void *context;
} LoopCallbacks;

typedef struct Loop Loop;

// From here on, signals wait for the loop.
Loop *loop_open(uv_loop_t *uv, LoopCallbacks callbacks);

// Takes turns until one of them calls uv_stop. Then free() it.
void loop_run(Loop *loop);

// The length of its turns, and the process's processor time and memory.
void loop_add_figures(const Loop *loop, ProcessFigures *figures);
