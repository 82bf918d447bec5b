// What a bot does with itself in each scenario.
#pragma once

#include "gatherbot/load/swarm.h"

// Called when it stands and has rested.
void scenario_decide(Swarm *swarm, Bot *bot);

// For the bots of `gather`, which work and bank.
void worker_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event);

// Puts on what it has of weapons, shields and cosmetics, each bot in its own way.
void scenario_dress(Bot *bot);
