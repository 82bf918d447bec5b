// What scripts keep: stored values, and the leaderboards and timers that stand on them.
//
// A leaderboard is an index of one value of every player, and a timer is a value too. So both are
// set, undone, stored and erased along with everything else.
#pragma once

#include "server/host/scripts/run.h"

// The first argument of each method is the player; the functions are about the world.
extern const luaL_Reg STORAGE_FUNCTIONS[], STORAGE_METHODS[];

// For a program that has just been put in force, which may be NULL.
void storage_index(ScriptRun *run);

// For GAME_EVENT_LOADED, and for GAME_EVENT_UNLOADING or _ERASED.
void storage_add_player(ScriptRun *run, uint32_t player_id);
void storage_remove_player(ScriptRun *run, uint32_t player_id, bool is_erased);

// Deletes the soonest timer, in one transaction with its handler. Returns false if the timer has
// to wait for the database. The caller clears the fetch, unless that is waiting.
bool storage_fire_timer(ScriptRun *run, Fetch *fetch);
