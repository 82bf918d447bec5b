#include "gatherbot/load/options.h"

#include "gatherbot/load/accounts.h"
#include "gatherbot/process.h"

#include <string.h>

#define SECONDS_MIN 0.1
#define SECONDS_MAX 1e7

// Up to this many bots, all decode. With more, a sample does.
#define ALL_DECODE_MAX 64
#define SAMPLE_DEFAULT 20

const char *scenario_name(Scenario scenario) {
    static const char *const NAMES[SCENARIO_COUNT] = {"crowd", "spread", "gather", "churn",
                                                      "market"};
    return NAMES[scenario];
}

bool scenario_gathers(Scenario scenario) {
    return scenario == SCENARIO_GATHER || scenario == SCENARIO_MARKET;
}

static bool find_scenario(const char *name, Scenario *scenario, Error *error) {
    for (*scenario = 0; *scenario < SCENARIO_COUNT; (*scenario)++) {
        if (strcmp(scenario_name(*scenario), name) == 0) {
            return true;
        }
    }
    return error_set(error, "--scenario takes crowd, spread, gather, market or churn, not \"%s\"",
                     name);
}

bool options_read(LoadOptions *options, char *const *words, Error *error) {
    *options = (LoadOptions){.def = {.size = sizeof options->def},
                             .bot_count = 10,
                             .seconds = 10,
                             .warmup_s = 1,
                             .call_name = "exchange"};
    const char *scenario = "crowd";
    bool forever = false;
    bool reconnects = false;
    const Flag flags[] = {
        {"--bots", .count = &options->bot_count, .min = 1, .max = BOTS_MAX},
        {"--scenario", .text = &scenario},
        {"--seconds", .real = &options->seconds, .min = SECONDS_MIN, .max = SECONDS_MAX},
        {"--forever", .on = &forever},
        {"--motion", .text = &options->motion_folder},
        {"--json", .on = &options->json},
        {"--quiet", .on = &options->quiet},
        {"--sample", .count = &options->sample_count, .min = 1, .max = BOTS_MAX},
        {"--warmup", .real = &options->warmup_s, .min = 0, .max = SECONDS_MAX},
        {"--travel", .real = &options->travel_s, .min = SECONDS_MIN, .max = SECONDS_MAX},
        {"--reconnect", .on = &reconnects},
        {"--groups", .on = &options->in_groups},
        {"--objects", .count = &options->object_count, .min = 0, .max = BOTS_MAX},
        {"--fingers", .on = &options->fingers},
        {"--no-poses", .on = &options->no_poses},
        {"--calls", .count = &options->calls_per_s, .min = 0, .max = CALLS_PER_S_MAX},
        {"--call", .text = &options->call_name},
        {"--noise", .on = &options->noise},
        {"--talkers", .count = &options->talker_count, .min = 0, .max = BOTS_MAX},
        {"--speech", .text = &options->speech_path},
        {"--budget", .count = &options->budget_kbit_per_s, .min = 0, .max = UINT32_MAX},
        {"--prefix", .text = &options->prefix},
        {"--key", .text = &options->key_path},
    };
    if (!process_read_flags(flags, COUNT_OF(flags), words, &options->def, error)) {
        return false;
    }
    if (!find_scenario(scenario, &options->scenario, error)) {
        return false;
    }
    if (options->in_groups && !scenario_gathers(options->scenario)) {
        return error_set(error, "--groups goes with --scenario gather or market");
    }
    if (options->object_count > (options->scenario == SCENARIO_CHURN ? 0 : options->bot_count)) {
        return error_set(error, "--objects takes at most one for each bot, and none in churn");
    }
    if (options->talker_count > options->bot_count) {
        return error_set(error, "--talkers takes at most the %u of --bots", options->bot_count);
    }
    if (options->speech_path && options->talker_count == 0) {
        return error_set(error, "--speech goes with --talkers");
    }
    options->def.flags |= reconnects ? 0 : GATHER_NO_RECONNECT;
    options->seconds = forever ? 0 : options->seconds;
    options->in_groups |= options->scenario == SCENARIO_SPREAD;
    options->prefix = options->prefix ? options->prefix : scenario;
    if (options->sample_count == 0) {
        options->sample_count =
            options->bot_count <= ALL_DECODE_MAX ? options->bot_count : SAMPLE_DEFAULT;
    }
    options->sample_count = MIN_OF(options->sample_count, options->bot_count);
    return strlen(options->prefix) <= PREFIX_LENGTH_MAX ||
           error_set(error, "--prefix takes at most %d bytes", PREFIX_LENGTH_MAX);
}
