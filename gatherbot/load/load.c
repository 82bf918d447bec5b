#include "gatherbot/load/load.h"

#include "gatherbot/load/behaviour.h"
#include "gatherbot/load/bot.h"
#include "gatherbot/load/checks.h"
#include "gatherbot/load/metrics.h"
#include "gatherbot/load/report.h"
#include "gatherbot/load/talk.h"
#include "gatherbot/process.h"
#include "platform/clock.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    SPARE_DESCRIPTORS = 16,
    SLICE_MAX = 32, // of turns or of polls, so that neither keeps the other waiting
    STAGE_CHECK_US = 50000,
    SETTING_OUT_MAX = 300, // bots that join and leave the spawn point at once, for their groups
    DRAIN_US = 300000,     // after the last pose, for those on their way
    SETTLE_TIMEOUT_US = 15000000
};

// --- From one stage to the next ---

static double cpu_seconds(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / US_PER_S;
}

static void enter(Swarm *swarm, RunPhase stage) {
    swarm->stage = stage;
    swarm->stage_started_us = swarm->now_us;
}

// A crowd joins all at once. Groups would make one at the spawn point, so they set out a few at a
// time, those with the longest way first.
static void admit(Swarm *swarm, const Census *census) {
    const LoadOptions *options = swarm->options;
    uint32_t under_way = census->joining + census->setting_out;
    for (; swarm->admitted < options->bot_count; under_way++) {
        if (options->in_groups && under_way >= SETTING_OUT_MAX) {
            break;
        }
        uint32_t index = (options->bot_count - swarm->admitted++) % options->bot_count;
        bot_join(swarm, &swarm->bots[index]);
    }
}

// The first bot gives the formation its centre. If it was not let in, any other will do.
static void find_centre(Swarm *swarm) {
    bool first_has_answer = swarm->bots[0].state != BOT_JOINING;
    for (uint32_t i = 0; first_has_answer && i < swarm->options->bot_count; i++) {
        const Bot *bot = &swarm->bots[i];
        if (!swarm->formation.has_centre && bot->state == BOT_PLAYING) {
            formation_set_centre(&swarm->formation, bot->walker.position, swarm->view_range_m);
        }
    }
}

static void read_counters(Swarm *swarm) {
    swarm->now_us = clock_monotonic_us();
    swarm->on_lane = 0;
    for (uint32_t i = 0; i < swarm->options->bot_count; i++) {
        Bot *bot = &swarm->bots[i];
        bot_count_traffic(swarm, bot);
        swarm->on_lane += bot->client && bot->counted.on_lane;
        if (bot->observer) {
            observer_review(swarm, bot);
        }
    }
}

static void start_measuring(Swarm *swarm) {
    read_counters(swarm);
    swarm->window_start_us = swarm->now_us;
    swarm->cpu_s = -cpu_seconds();
    enter(swarm, STAGE_MEASURING);
}

static void start_settling(Swarm *swarm) {
    if (swarm->stage == STAGE_MEASURING) {
        read_counters(swarm);
        swarm->window_end_us = swarm->now_us;
        swarm->cpu_s += cpu_seconds();
    }
    for (uint32_t i = 0; i < swarm->options->bot_count; i++) {
        behaviour_stop(&swarm->bots[i]);
    }
    enter(swarm, STAGE_SETTLING);
}

// When it is the last chance, each bot that is not settled is an error.
static bool all_are_settled(Swarm *swarm, bool last_chance) {
    for (uint32_t i = 0; i < swarm->options->bot_count; i++) {
        const Bot *bot = &swarm->bots[i];
        Error error;
        if (bot->state == BOT_PLAYING && !checks_is_settled(swarm, bot, &error)) {
            if (!last_chance) {
                return false;
            }
            swarm_fail(swarm, bot, "%s", error.message);
        }
    }
    return true;
}

static void settle(Swarm *swarm, const Census *census, uint64_t elapsed_us) {
    bool last_chance = elapsed_us >= SETTLE_TIMEOUT_US;
    bool is_still = elapsed_us >= DRAIN_US && census->joining + census->leaving == 0;
    if (process_is_interrupted() ||
        ((is_still || last_chance) && all_are_settled(swarm, last_chance))) {
        for (uint32_t i = 0; i < swarm->options->bot_count; i++) {
            bot_leave(swarm, &swarm->bots[i]);
        }
        enter(swarm, STAGE_LEAVING);
    }
}

static bool is_over(const Swarm *swarm, const Census *census, double elapsed_s) {
    const LoadOptions *options = swarm->options;
    bool none_gets_in = swarm->totals.joins == 0 && census->dropped > 0 && census->joining == 0;
    return process_is_interrupted() || none_gets_in || census->dropped == options->bot_count ||
           (swarm->stage == STAGE_MEASURING && options->seconds > 0 &&
            elapsed_s >= options->seconds);
}

static void advance_stage(Swarm *swarm) {
    const LoadOptions *options = swarm->options;
    Census census = swarm_census(swarm);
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
    } else if (swarm->stage == STAGE_WARMING && elapsed_s >= options->warmup_s) {
        start_measuring(swarm);
    } else if (swarm->stage == STAGE_SETTLING) {
        settle(swarm, &census, elapsed_us);
    } else if (swarm->stage == STAGE_LEAVING && census.leaving == 0) {
        enter(swarm, STAGE_DONE);
    }
}

// --- The loop ---

static bool allow_descriptors(uint32_t bot_count, Error *error) {
    rlim_t needed = (rlim_t)bot_count * GATHER_SOCKETS_MAX + SPARE_DESCRIPTORS;
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = MAX_OF(limit.rlim_cur, needed);
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ||
           error_set(error, "%u bots need %ju open files, and the limit is %ju; see ulimit -Hn",
                     bot_count, (uintmax_t)needed, (uintmax_t)limit.rlim_max);
}

static bool swarm_init(Swarm *swarm, const LoadOptions *options, BotAccounts *accounts,
                       const Motions *motions, Error *error) {
    if (!allow_descriptors(options->bot_count, error)) {
        return false;
    }
    *swarm = (Swarm){.options = options,
                     .accounts = accounts,
                     .motions = motions,
                     .epoll = epoll_create1(EPOLL_CLOEXEC),
                     .window_start_us = NEVER_US,
                     .window_end_us = NEVER_US};
    if (swarm->epoll < 0) {
        return error_set(error, "cannot make an epoll instance: %s", strerror(errno));
    }
    if (options->talker_count > 0 && !(swarm->talk = talk_create(options, error))) {
        close(swarm->epoll);
        return false;
    }
    formation_init(&swarm->formation, options->bot_count, options->in_groups);
    swarm->bots = memory_alloc(options->bot_count, sizeof *swarm->bots);
    for (uint32_t i = 0; i < options->bot_count; i++) {
        bot_init(swarm, &swarm->bots[i], i);
    }
    return true;
}

static void swarm_free(Swarm *swarm) {
    for (uint32_t i = 0; i < swarm->options->bot_count; i++) {
        bot_free(&swarm->bots[i]);
    }
    free(swarm->bots);
    talk_destroy(swarm->talk);
    map_free(&swarm->bot_by_player_id);
    map_free(&swarm->world_numbers);
    formation_free(&swarm->formation);
    close(swarm->epoll);
}

// The bots' turns are spread evenly over each thirtieth of a second.
static uint64_t next_turn_us(const Swarm *swarm) {
    return swarm->started_us + swarm->turns * US_PER_S / TURNS_PER_S / swarm->options->bot_count;
}

static void take_turns(Swarm *swarm) {
    uint32_t bot_count = swarm->options->bot_count;
    // Bots that fall behind lose whole rounds. Catching up would bunch their poses.
    while (swarm->now_us > next_turn_us(swarm) + 2 * US_PER_S / TURNS_PER_S) {
        swarm->turns += bot_count;
        swarm->totals.late_turns += swarm->stage == STAGE_MEASURING ? bot_count : 0;
    }
    for (int taken = 0; taken < SLICE_MAX && swarm->now_us >= next_turn_us(swarm); taken++) {
        bot_prepare_turn(&swarm->bots[(swarm->turns + 1) % bot_count]);
        bot_take_turn(swarm, &swarm->bots[swarm->turns++ % bot_count]);
    }
}

// The sender of a datagram pays for waking whoever waits on it, and on loopback that is the server.
// So a large swarm sleeps by the clock instead, which adds up to a millisecond to its poses' age.
static int wait_for_sockets(const Swarm *swarm, struct epoll_event ready[SLICE_MAX]) {
    uint64_t due_us = next_turn_us(swarm);
    uint64_t wait_us = due_us > swarm->now_us ? due_us - swarm->now_us : 0;
    int wait_ms = (int)((wait_us + US_PER_MS - 1) / US_PER_MS);
    if (swarm->options->bot_count <= SMALL_SWARM_MAX) {
        return epoll_wait(swarm->epoll, ready, SLICE_MAX, wait_ms);
    }
    int count = epoll_wait(swarm->epoll, ready, SLICE_MAX, 0);
    if (count == 0 && wait_ms > 0) {
        poll(NULL, 0, wait_ms);
    }
    return count;
}

static void poll_ready_bots(Swarm *swarm) {
    swarm->now_us = clock_monotonic_us();
    struct epoll_event ready[SLICE_MAX];
    int count = wait_for_sockets(swarm, ready);
    for (int i = 0; i < count; i++) {
        bot_poll(swarm, ready[i].data.ptr);
    }
    swarm->now_us = clock_monotonic_us();
}

static void swarm_run(Swarm *swarm) {
    swarm->started_us = swarm->stage_started_us = swarm->now_us = clock_monotonic_us();
    Progress progress = progress_start(swarm);
    uint64_t check_us = 0;
    while (swarm->stage != STAGE_DONE) {
        if (swarm->now_us >= check_us) {
            check_us = swarm->now_us + STAGE_CHECK_US;
            advance_stage(swarm);
            progress_show(&progress, swarm);
        }
        take_turns(swarm);
        poll_ready_bots(swarm);
    }
}

static bool run(const LoadOptions *options, const Motions *motions, uint64_t *errors,
                Error *error) {
    BotAccounts accounts;
    if (!accounts_open(&accounts, options->prefix, options->key_path, options->def.server, error)) {
        return false;
    }
    Swarm swarm;
    bool started = swarm_init(&swarm, options, &accounts, motions, error);
    if (started) {
        process_catch_interrupts();
        swarm_run(&swarm);
        if (options->json) {
            report_print_json(&swarm);
        } else {
            report_print_text(&swarm);
        }
        *errors = swarm.totals.errors;
        swarm_free(&swarm);
    }
    accounts_close(&accounts);
    return started;
}

int load_main(char *const *words) {
    LoadOptions options;
    Error error;
    if (!options_read(&options, words, &error)) {
        return process_refuse_call(error.message);
    }
    Motions motions = {0};
    uint64_t errors = 0;
    bool ran = motions_load(&motions, options.motion_folder, options.fingers, &error) &&
               run(&options, &motions, &errors, &error);
    if (!ran) {
        process_complain("%s", error.message);
    }
    motions_free(&motions);
    return ran && errors == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
