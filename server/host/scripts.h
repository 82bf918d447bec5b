// A game's own rules, in Lua: when each of the handlers that its scripts declare is run.
//
// Calls, vetoes and commands run at once. Events wait in a queue until whatever caused them is
// over, so a handler never sees a change half made, and no two runs nest.
#pragma once

#include "protocol/message.h"
#include "server/game/content/content.h"
#include "server/host/console/command.h"

#include <cjson/cJSON.h>

typedef struct Fetch Fetch;
typedef struct Host Host;
typedef struct Scripts Scripts;

// Loads the scripts and throws them away, to see whether they would. Any thread may call it.
// `cpu_clock` is as for a HostDef.
bool scripts_check(const Content *content, uint64_t (*cpu_clock)(void), Error *error);

// It comes after the game, whose content must have passed scripts_check.
Scripts *scripts_create(Host *host, uint64_t (*cpu_clock)(void));
void scripts_destroy(Scripts *scripts);

// Puts new content and its scripts in force, or neither. It takes the content over either way.
bool scripts_reload(Scripts *scripts, Content *content, Error *error);

// Runs events and timers, up to a turn's worth. Returns when it next has work.
uint64_t scripts_update(Scripts *scripts);

// The events alone: for the end of a request, so that the next one finds their handlers done.
void scripts_run_events(Scripts *scripts);

// Whether the journal's open batch should wait for events that are still queued. Were it committed
// without what their handlers do, a crash could give a player the log and lose the quest's count.
bool scripts_hold_batch(const Scripts *scripts);

// --- Events. ---

// Queues an event of SCRIPT_EVENTS, and returns the object for its other fields, which the caller
// fills at once with console/json.h. Returns NULL if no script listens. `player_id` may be 0.
cJSON *scripts_emit(Scripts *scripts, const char *name, uint32_t player_id);

void scripts_player_joined(Scripts *scripts, uint16_t slot);
void scripts_player_leaving(Scripts *scripts, uint16_t slot);

// --- Requests. ---

// Returns false, having sent the refusal, if a script vetoes it; or with none, if a script leaves
// the fetch waiting. That is NULL for a request which is dropped, and not tried again, in that
// case.
bool scripts_allow(Scripts *scripts, uint16_t slot, const Message *request, Fetch *fetch);

// The handler of `call`.
void scripts_handle_call(Host *host, uint16_t slot, const Message *request);

// --- The console. ---

// The scripts' commands. A reload changes the rows, but a pointer to one stays good.
const CommandGroup *scripts_commands(const Scripts *scripts);

// Since the start.
typedef struct {
    uint64_t runs;
    uint64_t failures; // errors and budgets that were passed, but not refusals
} ScriptCounters;

ScriptCounters scripts_counters(const Scripts *scripts);
