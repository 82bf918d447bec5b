// Runs bots that misbehave, to see beside a run of honest ones what that costs your server. A bot
// that is dropped comes back.
#pragma once

#include "gatherbot/hostile/mischief.h"
#include "gatherbot/load/plan.h"

// Prints the report. Being dropped is no failure here, but finding no server is.
bool hostile_run(const Plan *plan, const Mischief *mischief, Error *error);
