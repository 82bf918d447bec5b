// The results of a load test, so far or in the end. docs/bots.md defines them.
#pragma once

#include "gatherbot/load/types.h"

typedef struct {
    uint32_t connected;
    double seconds;
    double join_seconds;
    double nearest_hz;
    double farthest_hz;
    double age_p50_ms;
    double age_p99_ms;
    double bytes_per_client_per_s;
    uint64_t sample_expected;
    uint64_t sample_received;
} Figures;

Figures figures_of(const Swarm *swarm);
