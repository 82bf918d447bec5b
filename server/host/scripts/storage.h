// What scripts keep: stored values, and the leaderboards and timers that stand on them.
//
// A leaderboard is an index of one value of every player. A timer is a value whose name starts with
// @ and whose text is [due_ms, data], by the world's clock. So both are set, undone, stored and
// erased along with everything else, and their indices are rebuilt from the values.
#pragma once

#include "server/host/scripts/run.h"

// The first argument of each method is the player; the functions are about the world.
extern const luaL_Reg STORAGE_FUNCTIONS[], STORAGE_METHODS[];

// For a program that has just been put in force.
void storage_index(ScriptRun *run);

void storage_forget_player(ScriptRun *run, uint32_t player_id);

// NEVER_US if there is no timer.
uint64_t storage_next_timer_us(const ScriptRun *run);

// Deletes the soonest timer, in one transaction with its handler.
void storage_fire_timer(ScriptRun *run);
