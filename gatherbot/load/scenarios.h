// What a bot does with itself in each scenario.
#pragma once

#include "gatherbot/load/swarm.h"

// Called when it stands and has rested.
void scenario_decide(Swarm *swarm, Bot *bot);

// It decides nothing for a time between these many seconds.
void scenario_rest(const Swarm *swarm, Bot *bot, double min_s, double max_s);

// The nearest of this type, or NULL.
const GatherFixture *scenario_find_fixture(const Bot *bot, const char *type);

// Returns true if the place is in reach. Otherwise it sets off for it.
bool scenario_approach(const Swarm *swarm, Bot *bot, const double place[3]);

// For the bots that gather. A trip is one load, and what they then do with it.
void worker_start_trip(Worker *worker);
void worker_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event);

// Puts on what it has of weapons, shields and cosmetics, each bot in its own way.
void scenario_dress(Bot *bot);
