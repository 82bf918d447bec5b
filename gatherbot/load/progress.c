#include "gatherbot/load/progress.h"

#include "gatherbot/load/figures.h"
#include "gatherbot/load/stages.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum {
    TERMINAL_INTERVAL_US = 500000,
    LOG_INTERVAL_US = 5000000
};

Progress progress_start(const Swarm *swarm) {
    return (Progress){.on_terminal = isatty(STDERR_FILENO), .due_us = swarm->now_us + US_PER_S};
}

static void describe_measuring(const Swarm *swarm, const Census *census) {
    Figures figures = figures_of(swarm);
    fprintf(stderr, "%.0f s: %u bots, nearest %.1f Hz at %.1f ms, farthest %.1f Hz, ",
            figures.seconds, census->playing, figures.nearest_hz, figures.age_p50_ms,
            figures.farthest_hz);
    if (swarm->plan->scenario == SCENARIO_GATHER) {
        fprintf(stderr, "%" PRIu64 " items, ", swarm->totals.items_gained);
    }
    fprintf(stderr, "%" PRIu64 " errors", swarm->totals.errors);
}

static void describe(const Swarm *swarm) {
    Census census = stages_census(swarm);
    if (swarm->stage == STAGE_JOINING) {
        fprintf(stderr, "joining: %u of %u are in", census.playing, swarm->plan->bot_count);
    } else if (swarm->stage == STAGE_FORMING) {
        fprintf(stderr, "taking their places: %u are still on the way", census.out_of_place);
    } else if (swarm->stage == STAGE_WARMING) {
        fputs("warming up", stderr);
    } else if (swarm->stage == STAGE_MEASURING) {
        describe_measuring(swarm, &census);
    } else {
        fputs("checking what each bot sees", stderr);
    }
}

void progress_show(Progress *progress, const Swarm *swarm) {
    if (swarm->plan->quiet) {
        return;
    }
    const char *wipe = progress->on_terminal ? "\r\x1b[K" : "";
    if (swarm->stage != progress->stage) {
        // A benchmark reads the server's CPU time at these two lines.
        const char *mark = swarm->stage == STAGE_MEASURING      ? "measuring\n"
                           : progress->stage == STAGE_MEASURING ? "measured\n"
                                                                : "";
        fprintf(stderr, "%s%s", wipe, mark);
        progress->stage = swarm->stage;
        progress->due_us = swarm->now_us + US_PER_S;
    }
    if (swarm->now_us >= progress->due_us && swarm->stage < STAGE_LEAVING) {
        progress->due_us =
            swarm->now_us + (progress->on_terminal ? TERMINAL_INTERVAL_US : LOG_INTERVAL_US);
        fputs(wipe, stderr);
        describe(swarm);
        // The cursor goes back to the start, so that an error's line replaces this one.
        fputs(progress->on_terminal ? "\r" : "\n", stderr);
    }
}
