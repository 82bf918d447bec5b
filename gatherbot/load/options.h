// What a load test was asked to do.
#pragma once

#include "base/error.h"
#include "gather/client.h"

enum {
    BOTS_MAX = 10000,
    CALLS_PER_S_MAX = 1000000,
    // With more bots than this, most only estimate and are polled less, and none dresses up.
    SMALL_SWARM_MAX = 250,
    TURNS_PER_LAZY_POLL = 5
};

typedef enum {
    SCENARIO_CROWD,
    SCENARIO_SPREAD,
    SCENARIO_GATHER,
    SCENARIO_CHURN,
    SCENARIO_MARKET,
    SCENARIO_COUNT
} Scenario;

// Its strings are those of the command line.
typedef struct {
    GatherClientDef def; // what all bots share
    Scenario scenario;
    uint32_t bot_count;
    uint32_t sample_count;
    uint32_t talker_count;
    uint32_t object_count;
    uint32_t budget_kbit_per_s;
    uint32_t calls_per_s; // of all bots together
    const char *call_name;
    double seconds; // 0 for no end
    double warmup_s;
    double travel_s; // that a bot stays in one world, on average; 0 for ever
    const char *motion_folder;
    const char *speech_path;
    const char *prefix;
    const char *key_path;
    bool in_groups;
    bool fingers;
    bool no_poses;
    bool noise;
    bool json;
    bool quiet;
} LoadOptions;

bool options_read(LoadOptions *options, char *const *words, Error *error);

const char *scenario_name(Scenario scenario);
bool scenario_gathers(Scenario scenario);
