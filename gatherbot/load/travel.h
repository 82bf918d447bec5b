// With --travel, each bot now and then takes a door to another world, and times the journey.
#pragma once

#include "gatherbot/load/swarm.h"

// Called when it stands. Returns whether it is busy with that.
bool travel_decide(Swarm *swarm, Bot *bot);

void travel_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event);
