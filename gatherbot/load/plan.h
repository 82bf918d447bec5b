// What a load test was asked to do.
#pragma once

#include "base/error.h"
#include "gather/client.h"
#include "gatherbot/hostile/mischief.h"

typedef enum {
    SCENARIO_CROWD,
    SCENARIO_SPREAD,
    SCENARIO_GATHER,
    SCENARIO_CHURN,
    SCENARIO_COUNT
} Scenario;

// Its strings are those of the command line.
typedef struct {
    GatherClientDef def; // what all bots share
    Scenario scenario;
    const Mischief *mischief; // if set, the bots misbehave, and `scenario` is not used
    uint32_t bot_count;
    uint32_t sample_count;
    uint32_t budget_kbit_per_s;
    double seconds; // 0 for no end
    double warmup_s;
    const char *motion_folder;
    const char *prefix;
    const char *key_path;
    bool in_groups;
    bool fingers;
    bool json;
    bool quiet;
} Plan;

bool plan_read(Plan *plan, char *const *words, Error *error);

const char *plan_scenario_name(Scenario scenario);
