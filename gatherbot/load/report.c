#include "gatherbot/load/report.h"

#include "gatherbot/load/figures.h"
#include "gatherbot/load/state.h"
#include "platform/json_output.h"

#include <cjson/cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define BUSY_SHARE 0.9 // of a core, above which the bots may be what limits the figures

static uint64_t datagrams_lost(const Totals *totals) {
    return (uint64_t)MAX_OF((int64_t)totals->datagrams_lost, 0);
}

static void add_number(cJSON *json, const char *name, double value) {
    cJSON_AddNumberToObject(json, name, round(value * 1000) / 1000);
}

void report_print_json(const Swarm *swarm) {
    Figures figures = figures_of(swarm);
    const Totals *totals = &swarm->totals;
    const struct {
        const char *name;
        double value;
    } numbers[] = {
        {"bots", swarm->plan->bot_count},
        {"connected", figures.connected},
        {"errors", (double)totals->errors},
        {"seconds", figures.seconds},
        {"joinSeconds", figures.join_seconds},
        {"posesSent", (double)totals->poses_sent},
        {"posesReceived", (double)totals->poses_received},
        {"nearestHz", figures.nearest_hz},
        {"farthestHz", figures.farthest_hz},
        {"bytesPerClientPerSecond", figures.bytes_per_client_per_s},
        {"datagramsLost", (double)datagrams_lost(totals)},
        {"onLane", swarm->on_lane},
        {"sample", swarm->plan->sample_count},
        {"samplePosesExpected", (double)figures.sample_expected},
        {"samplePosesReceived", (double)figures.sample_received},
        {"cpuSeconds", swarm->cpu_s},
        {"lateTurns", (double)totals->late_turns},
        {"joins", (double)totals->joins},
        {"doors", (double)totals->doors},
        {"itemsGained", (double)totals->items_gained},
        {"xpGained", totals->xp_gained},
        {"bankTrips", (double)totals->bank_trips},
        {"swingsLanded", (double)totals->swings_landed},
        {"refusals", (double)totals->refusals},
        {"corrections", (double)totals->corrections},
    };
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "scenario", plan_scenario_name(swarm->plan->scenario));
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        add_number(json, numbers[i].name, numbers[i].value);
    }
    cJSON *age = cJSON_AddObjectToObject(json, "nearestAgeMs");
    add_number(age, "p50", figures.age_p50_ms);
    add_number(age, "p99", figures.age_p99_ms);
    json_output(json);
}

static void print_poses(const Swarm *swarm, const Figures *figures) {
    const Totals *totals = &swarm->totals;
    printf("  Nearest 10   %.1f poses a second each, %.1f ms old (%.1f ms at p99)\n",
           figures->nearest_hz, figures->age_p50_ms, figures->age_p99_ms);
    printf("  Worst served %.1f poses a second\n", figures->farthest_hz);
    printf("  Poses        %" PRIu64 " sent, %" PRIu64 " received", totals->poses_sent,
           totals->poses_received);
    if (figures->sample_expected > 0) {
        printf("; %.1f%% of those sent in range arrived",
               100.0 * (double)figures->sample_received / (double)figures->sample_expected);
    }
    printf("\n  Traffic      %.0f kbit/s to each bot, %" PRIu64
           " datagrams lost, %u bots on the pose lane\n",
           figures->bytes_per_client_per_s * 8 / 1000, datagrams_lost(totals), swarm->on_lane);
    double cpu_share = swarm->cpu_s / figures->seconds;
    printf("  The bots     used %.0f%% of a core; %u decoded every pose\n", 100 * cpu_share,
           swarm->plan->sample_count);
    if (cpu_share > BUSY_SHARE || totals->late_turns > totals->poses_sent / 100) {
        puts(
            "               They could not always keep up, so the server may do better than this.");
    }
}

void report_print_text(const Swarm *swarm) {
    Figures figures = figures_of(swarm);
    const Plan *plan = swarm->plan;
    const Totals *totals = &swarm->totals;
    printf("%s: %u of %u bots connected, with %" PRIu64 " error%s, measured for %.1f s\n",
           plan_scenario_name(plan->scenario), figures.connected, plan->bot_count, totals->errors,
           totals->errors == 1 ? "" : "s", figures.seconds);
    if (figures.seconds == 0) {
        return;
    }
    printf("  Joining      took %.2f s, with the world's state\n", figures.join_seconds);
    print_poses(swarm, &figures);
    if (plan->scenario == SCENARIO_GATHER) {
        printf("  Gathering    %" PRIu64 " items, %.1f xp, %" PRIu64 " trips to the bank, %" PRIu64
               " swings, %" PRIu64 " refusals\n",
               totals->items_gained, totals->xp_gained, totals->bank_trips, totals->swings_landed,
               totals->refusals);
    }
    if (plan->scenario == SCENARIO_GATHER && totals->items_gained == 0) {
        puts("               Bots need a starter kit, or /Give, and resources in view.");
    }
    if (plan->scenario == SCENARIO_CHURN) {
        printf("  Churn        %" PRIu64 " joins, %" PRIu64 " doors\n", totals->joins,
               totals->doors);
    }
    if (totals->corrections > 0) {
        printf("  Moves        %" PRIu64 " were refused and corrected\n", totals->corrections);
    }
}
