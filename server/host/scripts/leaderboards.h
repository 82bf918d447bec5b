// The index of each leaderboard, whose whole order is in the database.
//
// Memory has the entry of every resident who has a score, and those of the best absent players,
// which carry their names. Nobody is missing whose key is below the board's `horizon`. So the top,
// and the ranks near it, are known at once; a lower rank is counted by the database.
#pragma once

#include "server/host/scripts/run.h"

// NaN for a value that is not there, or is no number.
double leaderboard_key(const Leaderboard *board, const char *text);

// For a program that has just been put in force, before any player is added.
void leaderboards_start(ScriptRun *run);

void leaderboards_add_resident(ScriptRun *run, const Character *character);

// `name` is NULL for a player who is erased.
void leaderboards_remove_resident(ScriptRun *run, const Character *character, const char *name);

// Reads what is wanted from the database. Returns when it next has work.
uint64_t leaderboards_update(ScriptRun *run);

// --- During a run, which they may interrupt. ---

// After it, the ranking starts with the `count` best.
void leaderboard_require_top(lua_State *lua, Leaderboard *board, size_t count);

int64_t leaderboard_rank(lua_State *lua, Leaderboard *board, uint32_t player_id, double key);
