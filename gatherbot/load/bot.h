// One bot: its connection, its events, and its turn, which comes 30 times a second.
#pragma once

#include "gatherbot/load/swarm.h"

void bot_init(Swarm *swarm, Bot *bot, uint32_t index);
void bot_free(Bot *bot);

void bot_join(Swarm *swarm, Bot *bot);
void bot_leave(Swarm *swarm, Bot *bot);

// Polls its client, if it has one, and takes the events.
void bot_poll(Swarm *swarm, Bot *bot);

// Asks the processor for the memory that its turn will need. Thousands of bots fit in no cache.
void bot_prepare_turn(const Bot *bot);

// Decides, moves and sends a pose.
void bot_take_turn(Swarm *swarm, Bot *bot);

// Adds what its client has received since the last call to the totals, if it was measured.
void bot_count_traffic(Swarm *swarm, Bot *bot);
