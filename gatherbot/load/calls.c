#include "gatherbot/load/calls.h"

#include "gatherbot/load/metrics.h"
#include "platform/clock.h"

#include <string.h>

// Calls go out on time whether or not earlier ones are answered, so that a slow server shows in
// the latency, and does not lower the load. Each one's id is the time at which it left.
void calls_take_turn(Swarm *swarm, Bot *bot) {
    const LoadOptions *options = swarm->options;
    if (options->calls_per_s == 0 || swarm->stage < STAGE_WARMING) {
        return;
    }
    uint64_t interval_us = options->bot_count * US_PER_S / options->calls_per_s;
    if (bot->call_due_us == 0) {
        bot->call_due_us = swarm->now_us + bot->index * interval_us / options->bot_count;
    }
    bot->tally.has_spent = true;
    // Those of one turn share a packet. That is only where each bot makes over 30 a second.
    gather_begin_batch(bot->client);
    for (; bot->call_due_us <= swarm->now_us; bot->call_due_us += interval_us) {
        gather_set_request_id(bot->client, (uint32_t)clock_monotonic_us() | 1);
        gather_call(bot->client, options->call_name, NULL);
        swarm->totals.calls_made++;
    }
    gather_end_batch(bot->client);
}

void calls_take_event(Swarm *swarm, const Bot *bot, const GatherEvent *event) {
    if (event->type == GATHER_EVENT_CALL_RESULT) {
        swarm->totals.calls_answered++;
        if (swarm->stage >= STAGE_MEASURING) { // also the last ones, which may be the slowest
            swarm->totals.calls_measured += swarm->stage == STAGE_MEASURING;
            histogram_add(&swarm->call_times, (uint32_t)swarm->now_us + 1 - event->request_id);
        }
    } else if (event->type == GATHER_EVENT_REFUSED && strcmp(event->request, "call") == 0) {
        swarm_fail(swarm, bot, "its call was refused: %s", event->text);
    }
}
