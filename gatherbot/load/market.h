// What bots do with their goods. Those of `market` run errands after each load that they gather:
// they craft, shop and trade. A bot of any scenario trades with a player who asks.
//
// They know no ids, and go by the recipes and wares that the server tells them of.
#pragma once

#include "gatherbot/load/swarm.h"

// Called when it stands and has rested. Returns false if it has no errand and no trade.
bool market_decide(Swarm *swarm, Bot *bot);

void market_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event);
