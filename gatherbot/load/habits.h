// What a bot does with itself in each scenario. Each is called when it stands and has rested.
#pragma once

#include "gatherbot/load/types.h"

// Walks to its place in the formation, and sets `in_place` there.
void habits_take_place(Swarm *swarm, Bot *bot);

// Stands about, waves and strolls.
void habits_mingle(Swarm *swarm, Bot *bot);

// Mingles, or makes for a door and goes through.
void habits_roam(Swarm *swarm, Bot *bot);

// Puts on what it has of weapons, shields and cosmetics, each bot in its own way.
void habits_dress(Bot *bot);

// Decides nothing for a random time between these.
void habits_rest(const Swarm *swarm, Bot *bot, double min_s, double max_s);

// The nearest fixture of this type, or NULL.
const GatherFixture *habits_find_fixture(const Bot *bot, const char *type);

// Returns true if the fixture is in reach. Otherwise it sets off for it.
bool habits_approach(const Swarm *swarm, Bot *bot, const GatherFixture *fixture);

// Runs if the goal is near, and goes as fast as it may if it is far.
void habits_hurry(const Swarm *swarm, Bot *bot, const double goal[3]);
