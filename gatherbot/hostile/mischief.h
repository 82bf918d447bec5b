// The ways in which a bot can misbehave, each a scenario of `gatherbot load`.
#pragma once

#include "gatherbot/hostile/rogue.h"

#define MISCHIEF_NAMES "flood, pester, deaf, half-open, replay, impostor, speeder or oversize"

#define MISCHIEF_TURNS_PER_S 100

typedef struct {
    const char *name;
    // Called each turn once the bot has the world. Without it, the bot never finishes logging in.
    void (*act)(Rogue *rogue);
    bool deaf; // it then stops reading
} Mischief;

// NULL if the scenario is none of these.
const Mischief *mischief_find(const char *name);
