// Prints a load test's progress on standard error, and its results on standard output.
#pragma once

#include "gatherbot/load/swarm.h"

// A terminal gets one line that is kept up to date.
typedef struct {
    bool on_terminal;
    RunPhase stage; // that was last shown
    uint64_t due_us;
} Progress;

Progress progress_start(const Swarm *swarm);
void progress_show(Progress *progress, const Swarm *swarm);

void report_print_json(const Swarm *swarm);
void report_print_text(const Swarm *swarm);
