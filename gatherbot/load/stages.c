#include "gatherbot/load/stages.h"

#include "gatherbot/load/bot.h"
#include "gatherbot/load/conduct.h"
#include "gatherbot/load/state.h"
#include "gatherbot/process.h"
#include "platform/clock.h"

#include <sys/resource.h>

Census stages_census(const Swarm *swarm) {
    Census census = {0};
    for (uint32_t i = 0; i < swarm->plan->bot_count; i++) {
        const Bot *bot = &swarm->bots[i];
        census.outside += bot->state == BOT_OUTSIDE;
        census.joining += bot->state == BOT_JOINING;
        census.playing += bot->state == BOT_PLAYING;
        census.leaving += bot->state == BOT_LEAVING;
        census.dropped += bot->state == BOT_DROPPED;
        if (bot->state == BOT_PLAYING && !bot->in_place) {
            census.out_of_place++;
            census.setting_out += walker_distance_m(bot->walker.position, swarm->formation.centre) <
                                  swarm->view_range_m;
        }
    }
    return census;
}

static double cpu_seconds(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / US_PER_S;
}

static void enter(Swarm *swarm, Stage stage) {
    swarm->stage = stage;
    swarm->stage_started_us = swarm->now_us;
}

// A crowd joins all at once. Groups would make one at the spawn point, so they set out a few at a
// time, those with the longest way first.
static void admit(Swarm *swarm, const Census *census) {
    const Plan *plan = swarm->plan;
    uint32_t under_way = census->joining + census->setting_out;
    for (; swarm->admitted < plan->bot_count; under_way++) {
        if (plan->in_groups && under_way >= SETTING_OUT_MAX) {
            break;
        }
        uint32_t index = (plan->bot_count - swarm->admitted++) % plan->bot_count;
        bot_join(swarm, &swarm->bots[index]);
    }
}

// The first bot gives the formation its centre. If it was not let in, any other will do.
static void find_centre(Swarm *swarm) {
    bool first_has_answer = swarm->bots[0].state != BOT_JOINING;
    for (uint32_t i = 0; first_has_answer && i < swarm->plan->bot_count; i++) {
        const Bot *bot = &swarm->bots[i];
        if (!swarm->formation.has_centre && bot->state == BOT_PLAYING) {
            formation_set_centre(&swarm->formation, bot->walker.position, swarm->view_range_m);
        }
    }
}

static void take_stock(Swarm *swarm) {
    swarm->now_us = clock_monotonic_us();
    swarm->on_lane = 0;
    for (uint32_t i = 0; i < swarm->plan->bot_count; i++) {
        Bot *bot = &swarm->bots[i];
        bot_count_traffic(swarm, bot);
        swarm->on_lane += bot->client && bot->counted.on_lane;
        if (bot->observer) {
            observer_review(swarm, bot);
        }
    }
}

static void start_measuring(Swarm *swarm) {
    take_stock(swarm);
    swarm->window_start_us = swarm->now_us;
    swarm->cpu_s = -cpu_seconds();
    enter(swarm, STAGE_MEASURING);
}

static void start_settling(Swarm *swarm) {
    if (swarm->stage == STAGE_MEASURING) {
        take_stock(swarm);
        swarm->window_end_us = swarm->now_us;
        swarm->cpu_s += cpu_seconds();
    }
    for (uint32_t i = 0; i < swarm->plan->bot_count; i++) {
        conduct_stop(&swarm->bots[i]);
    }
    enter(swarm, STAGE_SETTLING);
}

// When it is the last chance, each bot that is not settled is an error.
static bool all_are_settled(Swarm *swarm, bool last_chance) {
    for (uint32_t i = 0; i < swarm->plan->bot_count; i++) {
        const Bot *bot = &swarm->bots[i];
        Error error;
        if (bot->state == BOT_PLAYING && !checks_is_settled(swarm, bot, &error)) {
            if (!last_chance) {
                return false;
            }
            checks_fail(swarm, bot, "%s", error.message);
        }
    }
    return true;
}

static void settle(Swarm *swarm, const Census *census, uint64_t elapsed_us) {
    bool last_chance = elapsed_us >= SETTLE_TIMEOUT_US;
    bool is_still = elapsed_us >= DRAIN_US && census->joining + census->leaving == 0;
    if (process_is_interrupted() ||
        ((is_still || last_chance) && all_are_settled(swarm, last_chance))) {
        for (uint32_t i = 0; i < swarm->plan->bot_count; i++) {
            bot_leave(swarm, &swarm->bots[i]);
        }
        enter(swarm, STAGE_LEAVING);
    }
}

static bool is_over(const Swarm *swarm, const Census *census, double elapsed_s) {
    const Plan *plan = swarm->plan;
    bool none_gets_in = swarm->totals.joins == 0 && census->dropped > 0 && census->joining == 0;
    return process_is_interrupted() || none_gets_in || census->dropped == plan->bot_count ||
           (swarm->stage == STAGE_MEASURING && plan->seconds > 0 && elapsed_s >= plan->seconds);
}

void stages_advance(Swarm *swarm) {
    const Plan *plan = swarm->plan;
    Census census = stages_census(swarm);
    uint64_t elapsed_us = swarm->now_us - swarm->stage_started_us;
    double elapsed_s = (double)elapsed_us / US_PER_S;
    if (swarm->stage < STAGE_SETTLING && is_over(swarm, &census, elapsed_s)) {
        start_settling(swarm);
    } else if (swarm->stage == STAGE_JOINING) {
        admit(swarm, &census);
        find_centre(swarm);
        if (census.outside + census.joining == 0) {
            enter(swarm, STAGE_FORMING);
        }
    } else if (swarm->stage == STAGE_FORMING && census.out_of_place == 0) {
        enter(swarm, STAGE_WARMING);
    } else if (swarm->stage == STAGE_WARMING && elapsed_s >= plan->warmup_s) {
        start_measuring(swarm);
    } else if (swarm->stage == STAGE_SETTLING) {
        settle(swarm, &census, elapsed_us);
    } else if (swarm->stage == STAGE_LEAVING && census.leaving == 0) {
        enter(swarm, STAGE_DONE);
    }
}
