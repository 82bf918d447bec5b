// Takes a load test from one stage to the next.
#pragma once

#include "gatherbot/load/types.h"

typedef struct {
    uint32_t outside; // not yet let in
    uint32_t joining;
    uint32_t playing;
    uint32_t leaving;
    uint32_t dropped;
    uint32_t out_of_place; // of those playing
    uint32_t setting_out;  // of those, the ones still in view of the centre
} Census;

Census stages_census(const Swarm *swarm);

void stages_advance(Swarm *swarm);
