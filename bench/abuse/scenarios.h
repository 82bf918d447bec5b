// The ways in which a bot can misbehave, each a scenario of build/bench/abuse.
#pragma once

#include "bench/abuse/abuser.h"

#define ABUSE_SCENARIO_NAMES "flood, pester, deaf, half-open, replay, impostor, speeder or oversize"

#define ABUSE_TURNS_PER_S 100

typedef struct {
    const char *name;
    // Called each turn once the bot has the world. Without it, the bot never finishes logging in.
    void (*act)(Abuser *abuser);
    bool deaf; // it then stops reading
} AbuseScenario;

// NULL if the scenario is none of these.
const AbuseScenario *abuse_scenario_find(const char *name);
