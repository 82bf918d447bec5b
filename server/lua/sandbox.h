// A Lua state in which every run ends: within a budget of steps and of memory, whatever the code.
//
// A step is one instruction, or as much work inside a C function, which charges for it. Budgets are
// counted and not timed, so the same run always ends the same way. A run that has used up its
// budget cannot catch the error: each further instruction raises it again.
//
// The state starts with no library. library.h opens the part of Lua's that is safe.
#pragma once

#include "base/common.h"
#include "protocol/limits.h"

#include <cjson/cJSON.h>
#include <lua5.4/lauxlib.h>
#include <lua5.4/lua.h>

enum {
    SANDBOX_HEAP_MAX = 32 << 20, // all that a state holds, with its garbage
    SANDBOX_STRING_MAX = 64 << 10,
    SANDBOX_BYTES_PER_STEP = 16 // of text that a C function reads
};

typedef struct Sandbox Sandbox;

// Microseconds of processor time that the calling thread has had.
typedef uint64_t CpuClock(void);

typedef struct {
    uint64_t steps;
    size_t bytes; // that it may allocate, whether or not it keeps them
    // A few instructions take time in proportion to their operands, such as comparing two long
    // strings, and Lua gives no way to count that. So if there is a clock, a run also ends after
    // this long. Set it far above what `steps` ordinary instructions take.
    CpuClock *clock;
    uint64_t cpu_us;
} SandboxBudget;

// How a run ended.
typedef struct {
    bool ok;
    uint64_t steps;
    char reason[WORD_LENGTH_MAX + 1]; // of a refusal; empty for any other error
    char where[128];                  // "scripts/quest.lua:12", or empty
    char message[512];
} Outcome;

Sandbox *sandbox_create(void *context);
void sandbox_destroy(Sandbox *sandbox);

// Calls `body`, whose one argument is `argument` as a light userdata. It is the only way into the
// state, so every use of Lua is protected. Runs do not nest.
void sandbox_run(Sandbox *sandbox, SandboxBudget budget, lua_CFunction body, void *argument,
                 Outcome *outcome);

// --- For C functions, during a run. Those that raise an error return int, for `return f(...)`. ---

void *sandbox_context(lua_State *lua);

// Raises an error if that is more than is left. Call it before the work.
void sandbox_charge(lua_State *lua, uint64_t steps);

// Ends the run, with an error that it cannot catch.
void sandbox_interrupt(lua_State *lua);

// Runs a file of source text.
void sandbox_run_file(lua_State *lua, const char *path, const char *text);

// Raises a refusal: an error that is meant for a player. Lua sees {reason, message}.
int sandbox_refuse(lua_State *lua, const char *reason, const char *message);

// As lua_pcall with every result, but the end of the budget is not caught. Returns false, with the
// error on the stack, if the function failed.
bool sandbox_try(lua_State *lua, int argument_count);

// For a table or a function: a number that, unlike its address, is the same in every run.
uint64_t sandbox_identity(lua_State *lua, int index);

// Takes over a tree, so that an error cannot leak it. It lasts until the next one, or the run ends.
cJSON *sandbox_hold_json(lua_State *lua, cJSON *json);
