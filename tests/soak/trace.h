// How a run says what it does, and how it fails.
#pragma once

#include "tests/sim/sim.h"

typedef struct {
    uint64_t seed;
    bool verbose; // print every note, with the server's log between them
    const Sim *sim;
    size_t log_shown[SIM_WORLDS_MAX];
    bool timeouts_are_fair; // a process or a link has stood still, so one may be deserved
} Trace;

void trace_note(Trace *trace, const char *format, ...) PRINTF_LIKE(2, 3);

// Fails the test with the promise that was broken, the seed, and the command that repeats it.
_Noreturn void trace_fail(Trace *trace, const char *format, ...) PRINTF_LIKE(2, 3);
