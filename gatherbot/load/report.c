#include "gatherbot/load/report.h"

#include "gatherbot/load/carrying.h"
#include "gatherbot/load/metrics.h"
#include "gatherbot/load/talk.h"
#include "platform/lines.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <math.h>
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
    Metrics metrics = metrics_of(swarm);
    fprintf(stderr, "%.0f s: %u bots, nearest %.1f Hz at %.1f ms, farthest %.1f Hz, ",
            metrics.seconds, census->playing, metrics.nearest_hz, metrics.age_p50_ms,
            metrics.farthest_hz);
    if (scenario_gathers(swarm->options->scenario)) {
        fprintf(stderr, "%" PRIu64 " items, ", swarm->totals.items_gained);
    }
    fprintf(stderr, "%" PRIu64 " errors", swarm->totals.errors);
}

static void describe(const Swarm *swarm) {
    Census census = swarm_census(swarm);
    if (swarm->stage == STAGE_JOINING) {
        fprintf(stderr, "joining: %u of %u are in", census.playing, swarm->options->bot_count);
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
    if (swarm->options->quiet) {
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

// --- The results ---

#define BUSY_SHARE 0.9 // of a core, above which the bots may be what limits the figures

static uint64_t datagrams_lost(const Totals *totals) {
    return (uint64_t)MAX_OF((int64_t)totals->datagrams_lost, 0);
}

static void add_number(cJSON *json, const char *name, double value) {
    cJSON_AddNumberToObject(json, name, round(value * 1000) / 1000);
}

static void add_errors(cJSON *json, const Swarm *swarm) {
    Histogram all = {0};
    cJSON *bands = cJSON_CreateArray();
    for (unsigned band = 0; band < ERROR_BANDS; band++) {
        const Histogram *errors = &swarm->errors[band];
        if (errors->total == 0) {
            continue;
        }
        cJSON *row = cJSON_CreateObject();
        add_number(row, "fromM", band > 0 ? error_band_end_m(band - 1) : 0);
        add_number(row, "samples", (double)errors->total);
        add_number(row, "p50", histogram_quantile(errors, 0.5));
        add_number(row, "p99", histogram_quantile(errors, 0.99));
        cJSON_AddItemToArray(bands, row);
        all.total += errors->total;
        for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++) {
            all.bins[bin] += errors->bins[bin];
        }
    }
    cJSON *error = cJSON_AddObjectToObject(json, "errorMm");
    add_number(error, "p50", histogram_quantile(&all, 0.5));
    add_number(error, "p99", histogram_quantile(&all, 0.99));
    cJSON_AddItemToObject(error, "byDistance", bands);
}

static void add_voice(cJSON *json, const Talk *talk) {
    TalkMetrics metrics = talk_metrics(talk);
    cJSON *voice = cJSON_AddObjectToObject(json, "voice");
    add_number(voice, "heard", metrics.voices_heard);
    add_number(voice, "bestShare", metrics.best_share);
    add_number(voice, "ageP99Ms", histogram_quantile(metrics.ages, 0.99));
}

void report_print_json(const Swarm *swarm) {
    Metrics metrics = metrics_of(swarm);
    const Totals *totals = &swarm->totals;
    const struct {
        const char *name;
        double value;
    } numbers[] = {
        {"bots", swarm->options->bot_count},
        {"connected", metrics.connected},
        {"errors", (double)totals->errors},
        {"seconds", metrics.seconds},
        {"joinSeconds", metrics.join_seconds},
        {"posesSent", (double)totals->poses_sent},
        {"posesReceived", (double)totals->poses_received},
        {"nearestHz", metrics.nearest_hz},
        {"farthestHz", metrics.farthest_hz},
        {"bytesPerClientPerSecond", metrics.bytes_per_client_per_s},
        {"datagramsLost", (double)datagrams_lost(totals)},
        {"onLane", swarm->on_lane},
        {"sample", swarm->options->sample_count},
        {"samplePosesExpected", (double)metrics.sample_expected},
        {"samplePosesReceived", (double)metrics.sample_received},
        {"cpuSeconds", swarm->cpu_s},
        {"lateTurns", (double)totals->late_turns},
        {"joins", (double)totals->joins},
        {"doors", (double)totals->doors},
        {"journeys", (double)swarm->travel_times.total},
        {"journeysFailed", (double)totals->journeys_failed},
        {"journeyP50Ms", histogram_quantile(&swarm->travel_times, 0.5)},
        {"journeyP99Ms", histogram_quantile(&swarm->travel_times, 0.99)},
        {"reconnections", (double)totals->reconnections},
        {"itemsGained", (double)totals->items_gained},
        {"xpGained", totals->xp_gained},
        {"bankTrips", (double)totals->bank_trips},
        {"crafts", (double)totals->crafts},
        {"sales", (double)totals->sales},
        {"purchases", (double)totals->purchases},
        {"trades", (double)totals->trades},
        {"swingsLanded", (double)totals->swings_landed},
        {"calls", (double)totals->calls_measured},
        {"callsUnanswered", (double)(totals->calls_made - totals->calls_answered)},
        {"callP50Ms", histogram_quantile(&swarm->call_times, 0.5)},
        {"callP99Ms", histogram_quantile(&swarm->call_times, 0.99)},
        {"objectMovesSent", (double)totals->object_moves_sent},
        {"nearObjectHz", carrying_near_hz(totals)},
        {"refusals", (double)totals->refusals},
        {"corrections", (double)totals->corrections},
    };
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "scenario", scenario_name(swarm->options->scenario));
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        add_number(json, numbers[i].name, numbers[i].value);
    }
    cJSON *age = cJSON_AddObjectToObject(json, "nearestAgeMs");
    add_number(age, "p50", metrics.age_p50_ms);
    add_number(age, "p99", metrics.age_p99_ms);
    add_errors(json, swarm);
    if (swarm->talk) {
        add_voice(json, swarm->talk);
    }
    lines_print_json(json);
}

static void print_poses(const Swarm *swarm, const Metrics *metrics) {
    const Totals *totals = &swarm->totals;
    printf("  Nearest 10   %.1f poses a second each, %.1f ms old (%.1f ms at p99)\n",
           metrics->nearest_hz, metrics->age_p50_ms, metrics->age_p99_ms);
    printf("  Worst served %.1f poses a second\n", metrics->farthest_hz);
    const char *title = "Worst joint";
    for (unsigned band = 0; band < ERROR_BANDS; band++) {
        const Histogram *errors = &swarm->errors[band];
        if (errors->total > 0) {
            printf("  %-12s %.1f mm off (%.1f mm at p99), from %.0f m away\n", title,
                   histogram_quantile(errors, 0.5), histogram_quantile(errors, 0.99),
                   band > 0 ? error_band_end_m(band - 1) : 0);
            title = "";
        }
    }
    printf("  Poses        %" PRIu64 " sent, %" PRIu64 " received", totals->poses_sent,
           totals->poses_received);
    if (metrics->sample_expected > 0) {
        printf("; %.1f%% of those sent in range arrived",
               100.0 * (double)metrics->sample_received / (double)metrics->sample_expected);
    }
    printf("\n  Traffic      %.0f kbit/s to each bot, %" PRIu64
           " datagrams lost, %u bots on the pose lane\n",
           metrics->bytes_per_client_per_s * 8 / 1000, datagrams_lost(totals), swarm->on_lane);
    double cpu_share = swarm->cpu_s / metrics->seconds;
    printf("  The bots     used %.0f%% of a core; %u decoded every pose\n", 100 * cpu_share,
           swarm->options->sample_count);
    if (cpu_share > BUSY_SHARE || totals->late_turns > totals->poses_sent / 100) {
        puts(
            "               They could not always keep up, so the server may do better than this.");
    }
}

void report_print_text(const Swarm *swarm) {
    Metrics metrics = metrics_of(swarm);
    const LoadOptions *options = swarm->options;
    const Totals *totals = &swarm->totals;
    printf("%s: %u of %u bots connected, with %" PRIu64 " error%s, measured for %.1f s\n",
           scenario_name(options->scenario), metrics.connected, options->bot_count, totals->errors,
           totals->errors == 1 ? "" : "s", metrics.seconds);
    if (metrics.seconds == 0) {
        return;
    }
    printf("  Joining      took %.2f s, with the world's state\n", metrics.join_seconds);
    print_poses(swarm, &metrics);
    if (swarm->talk) {
        TalkMetrics voice = talk_metrics(swarm->talk);
        printf("  Voice        %.1f heard at once, with %.1f%% of what the 8 nearest said\n",
               voice.voices_heard, 100 * voice.best_share);
    }
    if (scenario_gathers(options->scenario)) {
        printf("  Gathering    %" PRIu64 " items, %.1f xp, %" PRIu64 " trips to the bank, %" PRIu64
               " swings, %" PRIu64 " refusals\n",
               totals->items_gained, totals->xp_gained, totals->bank_trips, totals->swings_landed,
               totals->refusals);
    }
    if (scenario_gathers(options->scenario) && totals->items_gained == 0) {
        puts("               Bots need a starter kit, or /Give, and resources in view.");
    }
    if (options->scenario == SCENARIO_MARKET) {
        printf("  Market       %" PRIu64 " crafts, %" PRIu64 " sales, %" PRIu64
               " purchases, %" PRIu64 " parts in trades\n",
               totals->crafts, totals->sales, totals->purchases, totals->trades);
    }
    if (options->calls_per_s > 0) {
        printf("  Calls        %.0f a second, answered in %.1f ms (%.1f ms at p99)\n",
               (double)totals->calls_measured / metrics.seconds,
               histogram_quantile(&swarm->call_times, 0.5),
               histogram_quantile(&swarm->call_times, 0.99));
    }
    if (options->travel_s > 0) {
        printf("  Travel       %" PRIu64 " journeys, of %.1f ms (%.1f ms at p99); %" PRIu64
               " failed\n",
               swarm->travel_times.total, histogram_quantile(&swarm->travel_times, 0.5),
               histogram_quantile(&swarm->travel_times, 0.99), totals->journeys_failed);
    }
    if (options->scenario == SCENARIO_CHURN) {
        printf("  Churn        %" PRIu64 " joins, %" PRIu64 " doors\n", totals->joins,
               totals->doors);
    }
    if (options->object_count > 0) {
        printf("  Objects      %" PRIu64 " moves sent; those within 5 m came %.1f times a second\n",
               totals->object_moves_sent, carrying_near_hz(totals));
    }
    if (totals->corrections > 0) {
        printf("  Moves        %" PRIu64 " were refused and corrected\n", totals->corrections);
    }
}
