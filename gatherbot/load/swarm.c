#include "gatherbot/load/swarm.h"

#include "gatherbot/load/bot.h"
#include "gatherbot/load/progress.h"
#include "gatherbot/load/stages.h"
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
    BATCH_MAX = 32, // of turns or of polls, so that neither keeps the other waiting
    STAGE_CHECK_US = 50000
};

static bool allow_descriptors(uint32_t bot_count, Error *error) {
    rlim_t needed = (rlim_t)bot_count * GATHER_SOCKETS_MAX + SPARE_DESCRIPTORS;
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = MAX_OF(limit.rlim_cur, needed);
    return setrlimit(RLIMIT_NOFILE, &limit) == 0 ||
           error_set(error, "%u bots need %ju open files, and the limit is %ju; see ulimit -Hn",
                     bot_count, (uintmax_t)needed, (uintmax_t)limit.rlim_max);
}

bool swarm_init(Swarm *swarm, const Plan *plan, Team *team, const Motions *motions, Error *error) {
    if (!allow_descriptors(plan->bot_count, error)) {
        return false;
    }
    *swarm = (Swarm){.plan = plan,
                     .team = team,
                     .motions = motions,
                     .epoll = epoll_create1(EPOLL_CLOEXEC),
                     .window_start_us = NEVER_US,
                     .window_end_us = NEVER_US};
    if (swarm->epoll < 0) {
        return error_set(error, "cannot make an epoll instance: %s", strerror(errno));
    }
    formation_init(&swarm->formation, plan->bot_count, plan->in_groups);
    swarm->bots = memory_alloc(plan->bot_count, sizeof *swarm->bots);
    for (uint32_t i = 0; i < plan->bot_count; i++) {
        bot_init(swarm, &swarm->bots[i], i);
    }
    return true;
}

void swarm_free(Swarm *swarm) {
    for (uint32_t i = 0; i < swarm->plan->bot_count; i++) {
        bot_free(&swarm->bots[i]);
    }
    free(swarm->bots);
    map_free(&swarm->bot_by_player_id);
    formation_free(&swarm->formation);
    close(swarm->epoll);
}

static uint64_t next_turn_us(const Swarm *swarm) {
    return swarm->started_us + swarm->turns * US_PER_S / TURNS_PER_S / swarm->plan->bot_count;
}

static void take_turns(Swarm *swarm) {
    uint32_t bot_count = swarm->plan->bot_count;
    // Bots that fall behind lose whole rounds. Catching up would bunch their poses.
    while (swarm->now_us > next_turn_us(swarm) + 2 * US_PER_S / TURNS_PER_S) {
        swarm->turns += bot_count;
        swarm->totals.late_turns += swarm->stage == STAGE_MEASURING ? bot_count : 0;
    }
    for (int taken = 0; taken < BATCH_MAX && swarm->now_us >= next_turn_us(swarm); taken++) {
        bot_prepare_turn(&swarm->bots[(swarm->turns + 1) % bot_count]);
        bot_take_turn(swarm, &swarm->bots[swarm->turns++ % bot_count]);
    }
}

// The sender of a datagram pays for waking whoever waits on it, and on loopback that is the server.
// So a large swarm sleeps by the clock instead, which adds up to a millisecond to its poses' age.
static int wait_for_sockets(const Swarm *swarm, struct epoll_event ready[BATCH_MAX]) {
    uint64_t due_us = next_turn_us(swarm);
    uint64_t wait_us = due_us > swarm->now_us ? due_us - swarm->now_us : 0;
    int wait_ms = (int)((wait_us + US_PER_MS - 1) / US_PER_MS);
    if (swarm->plan->bot_count <= SMALL_SWARM_MAX) {
        return epoll_wait(swarm->epoll, ready, BATCH_MAX, wait_ms);
    }
    int count = epoll_wait(swarm->epoll, ready, BATCH_MAX, 0);
    if (count == 0 && wait_ms > 0) {
        poll(NULL, 0, wait_ms);
    }
    return count;
}

static void poll_ready_bots(Swarm *swarm) {
    swarm->now_us = clock_monotonic_us();
    struct epoll_event ready[BATCH_MAX];
    int count = wait_for_sockets(swarm, ready);
    for (int i = 0; i < count; i++) {
        bot_poll(swarm, ready[i].data.ptr);
    }
    swarm->now_us = clock_monotonic_us();
}

void swarm_run(Swarm *swarm) {
    swarm->started_us = swarm->stage_started_us = swarm->now_us = clock_monotonic_us();
    Progress progress = progress_start(swarm);
    uint64_t check_us = 0;
    while (swarm->stage != STAGE_DONE) {
        if (swarm->now_us >= check_us) {
            check_us = swarm->now_us + STAGE_CHECK_US;
            stages_advance(swarm);
            progress_show(&progress, swarm);
        }
        take_turns(swarm);
        poll_ready_bots(swarm);
    }
}
