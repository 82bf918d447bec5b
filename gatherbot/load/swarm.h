// Runs all the bots on one thread. Their turns are spread evenly over each thirtieth of a second.
#pragma once

#include "gatherbot/load/state.h"

// It borrows the rest. On failure there is nothing to free.
bool swarm_init(Swarm *swarm, const Plan *plan, Team *team, const Motions *motions, Error *error);
void swarm_free(Swarm *swarm);

// Goes through every stage.
void swarm_run(Swarm *swarm);
