// Compares what the bots are told with what they know to be true, since they are each other's
// subjects. Each finding is an error of the run.
#pragma once

#include "gatherbot/load/swarm.h"

void checks_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event);

// Drops what it has gathered, where there is no bank, and takes it off the tally.
void checks_drop_gains(Bot *bot);

// Once all have stood still for a while: whether the bot has all that it was told it gained, and
// whether an observer sees just those in range, as they are.
bool checks_is_settled(const Swarm *swarm, const Bot *bot, Error *error);

int64_t checks_count_in_bag(const Bot *bot, uint32_t item);

// Since it joined.
bool checks_has_gained(Bot *bot, uint32_t item);
