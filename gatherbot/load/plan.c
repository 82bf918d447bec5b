#include "gatherbot/load/plan.h"

#include "gatherbot/link_flags.h"
#include "gatherbot/load/limits.h"

#include <string.h>

#define SECONDS_MIN 0.1
#define SECONDS_MAX 1e7

const char *plan_scenario_name(Scenario scenario) {
    static const char *const NAMES[SCENARIO_COUNT] = {"crowd", "spread", "gather", "churn"};
    return NAMES[scenario];
}

static bool find_scenario(const char *name, Scenario *scenario, Error *error) {
    for (*scenario = 0; *scenario < SCENARIO_COUNT; (*scenario)++) {
        if (strcmp(plan_scenario_name(*scenario), name) == 0) {
            return true;
        }
    }
    return error_set(
        error, "--scenario takes crowd, spread, gather, churn, " MISCHIEF_NAMES ", not \"%s\"",
        name);
}

bool plan_read(Plan *plan, char *const *words, Error *error) {
    *plan = (Plan){.def = {.size = sizeof plan->def, .flags = GATHER_NO_RECONNECT},
                   .bot_count = 10,
                   .seconds = 10,
                   .warmup_s = 1};
    const char *scenario = "crowd";
    bool forever = false;
    const Flag flags[] = {
        {"--bots", .count = &plan->bot_count, .min = 1, .max = BOTS_MAX},
        {"--scenario", .text = &scenario},
        {"--seconds", .real = &plan->seconds, .min = SECONDS_MIN, .max = SECONDS_MAX},
        {"--forever", .on = &forever},
        {"--motion", .text = &plan->motion_folder},
        {"--json", .on = &plan->json},
        {"--quiet", .on = &plan->quiet},
        {"--sample", .count = &plan->sample_count, .min = 1, .max = BOTS_MAX},
        {"--warmup", .real = &plan->warmup_s, .min = 0, .max = SECONDS_MAX},
        {"--groups", .on = &plan->in_groups},
        {"--fingers", .on = &plan->fingers},
        {"--budget", .count = &plan->budget_kbit_per_s, .min = 0, .max = UINT32_MAX},
        {"--prefix", .text = &plan->prefix},
        {"--key", .text = &plan->key_path},
    };
    if (!link_flags_read(flags, COUNT_OF(flags), words, &plan->def, error)) {
        return false;
    }
    plan->mischief = mischief_find(scenario);
    if (!plan->mischief && !find_scenario(scenario, &plan->scenario, error)) {
        return false;
    }
    if (plan->in_groups && plan->scenario != SCENARIO_GATHER) {
        return error_set(error, "--groups goes with --scenario gather");
    }
    plan->seconds = forever ? 0 : plan->seconds;
    plan->in_groups |= plan->scenario == SCENARIO_SPREAD;
    plan->prefix = plan->prefix ? plan->prefix : scenario;
    if (plan->sample_count == 0) {
        plan->sample_count = plan->bot_count <= ALL_DECODE_MAX ? plan->bot_count : SAMPLE_DEFAULT;
    }
    plan->sample_count = MIN_OF(plan->sample_count, plan->bot_count);
    return strlen(plan->prefix) <= PREFIX_LENGTH_MAX ||
           error_set(error, "--prefix takes at most %d bytes", PREFIX_LENGTH_MAX);
}
