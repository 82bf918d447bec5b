// The index of the timers: those of the world and of the residents, in order, and a watch on the
// database for those of absent players, who are loaded when one is due.
//
// A timer's `name` here is that of its stored value, with the mark.
#pragma once

#include "server/host/scripts/run.h"

// NULL if no script handles it. It then stays stored, and is due again once one does.
const Handler *timer_index_handler(const Program *program, const char *name);

// What a timer's text says for this reading of the world's clock. Where worlds share a database,
// a player's timers go by the calendar, since they travel. `player_id` is 0 for the world's.
uint64_t timer_index_stored_ms(const ScriptRun *run, uint32_t player_id, uint64_t age_ms);

// Its key in the index; NaN if the text is no timer's.
double timer_index_key(const ScriptRun *run, uint32_t player_id, const char *text);

// For a program that has just been put in force, before any values are added.
void timer_index_start(ScriptRun *run);

void timer_index_add(ScriptRun *run, uint32_t player_id, const StoredValues *values);
void timer_index_remove(ScriptRun *run, uint32_t player_id);

// When the soonest in the index is due, or NEVER_US.
uint64_t timer_index_next_us(const ScriptRun *run);

// Loads the absent players whose timers are due. Returns when it next has work.
uint64_t timer_index_load_due(ScriptRun *run);
