// Runs the sessions: rolls those that are due, and pays out what they yield.
#pragma once

#include "server/game/types.h"

// Returns when it next has work.
uint64_t rolls_update(Game *game);
