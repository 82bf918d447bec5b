// For --objects: some of the bots each fetch a shared object, and keep it moving.
#pragma once

#include "gatherbot/load/swarm.h"

// For a bot that stands still. Returns true while it is busy getting its object.
bool carrying_fetch(Swarm *swarm, Bot *bot);

void carrying_take_turn(Swarm *swarm, Bot *bot);
void carrying_take_event(Swarm *swarm, const Bot *bot, const GatherEvent *event);

// The moves a second that the sample got, of each object within 5 m.
double carrying_near_hz(const Totals *totals);
