// A bot that is playing: what it decides, where it steps, and the pose that it sends.
#pragma once

#include "gatherbot/load/swarm.h"

void behaviour_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event);
void behaviour_take_turn(Swarm *swarm, Bot *bot);

// Stands still and stops working.
void behaviour_stop(Bot *bot);
