// Compares what the bots are told with what they know to be true, since they are each other's
// subjects. Each finding is an error of the run.
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "gatherbot/load/types.h"

// The least that a bot must have of an item, in its bag and bank together.
typedef struct {
    uint32_t item;
    int64_t had; // on joining
    int64_t gained;
} Holding;

// A zeroed one is empty. Its owner frees `holdings.items`.
typedef struct {
    ARRAY(Holding) holdings;
    bool tool_shown;
} Tally;

// Counts an error, and prints the first few.
void checks_fail(Swarm *swarm, const Bot *bot, const char *format, ...) PRINTF_LIKE(3, 4);

void checks_take_event(Swarm *swarm, Bot *bot, const GatherEvent *event);

// Drops what it has gathered, where there is no bank, and takes it off the tally.
void checks_drop_gains(Bot *bot);

// Once all have stood still for a while: whether the bot has all that it was told it gained, and
// whether an observer sees just those in range, as they are.
bool checks_is_settled(const Swarm *swarm, const Bot *bot, Error *error);
