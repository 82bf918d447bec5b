// Tells standard error how a load test is going. A terminal gets one line that is kept up to date.
#pragma once

#include "gatherbot/load/state.h"

typedef struct {
    bool on_terminal;
    Stage stage; // that was last shown
    uint64_t due_us;
} Progress;

Progress progress_start(const Swarm *swarm);
void progress_show(Progress *progress, const Swarm *swarm);
