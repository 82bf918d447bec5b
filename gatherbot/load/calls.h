// Calls to the game's scripts at a steady rate, beside any scenario, and how long their answers
// take.
#pragma once

#include "gatherbot/load/swarm.h"

void calls_take_turn(Swarm *swarm, Bot *bot);
void calls_take_event(Swarm *swarm, const Bot *bot, const GatherEvent *event);
