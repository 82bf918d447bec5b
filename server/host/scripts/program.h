// A content folder's scripts once they are loaded: a Lua state, and all that they declared in it.
//
// Loading runs each file's top level, which may declare things and cannot touch the world. So it
// needs no host, any thread can do it, and a program that fails to load has changed nothing.
#pragma once

#include "base/log.h"
#include "server/game/content/content.h"
#include "server/host/accounts.h"
#include "server/host/scripts/ranking.h"
#include "server/lua/sandbox.h"

#include <math.h>

// Scripts have angles in degrees, as content does.
#define DEGREES_PER_RADIAN (180 / M_PI)

typedef enum {
    HANDLER_EVENT,
    HANDLER_VETO,
    HANDLER_CALL,
    HANDLER_COMMAND,
    HANDLER_TIMER,
    HANDLER_INTERVAL,
    HANDLER_KIND_COUNT
} HandlerKind;

typedef struct Handler {
    HandlerKind kind;
    char name[ID_LENGTH_MAX + 1];
    char where[128];      // its file and first line
    int function;         // in Lua's registry
    struct Handler *next; // of the same event or request, in the order of loading
} Handler;

typedef struct {
    char name[WORD_LENGTH_MAX + 1];
    char usage[ID_LENGTH_MAX + 1];
    char help[2 * TITLE_LENGTH_MAX + 1];
    Role least_role;
} ScriptCommand;

typedef struct {
    const Handler *handler;
    uint64_t interval_us;
    uint64_t due_us;
} Interval;

typedef struct {
    char name[ID_LENGTH_MAX + 1];
    uint32_t space; // its index in the content
    ContentBox box; // of a sphere, both corners are its centre
    double radius_m;
} Region;

typedef struct {
    char name[ID_LENGTH_MAX + 1]; // of the players' stored value
    double sign;                  // that makes the best score the lowest key
    Ranking ranking;              // see leaderboards.h
    double horizon;
    bool is_wanted; // from the database, afresh
} Leaderboard;

typedef struct ScriptRun ScriptRun;

typedef struct {
    Sandbox *sandbox; // whose context is this
    const Content *content;
    Log log;
    ScriptRun *run; // NULL while it loads, and between runs
    ARRAY(Handler *) handlers;
    Map by_name[HANDLER_KIND_COUNT]; // to the first one's place among the handlers
    ARRAY(ScriptCommand) commands;
    ARRAY(Interval) intervals;
    ARRAY(Region) regions;
    ARRAY(Leaderboard) leaderboards;
} Program;

// The names that gather.on takes, and NULL.
extern const char *const SCRIPT_EVENTS[];

// `open_api` adds the rest of the API to the table `gather`, which is on top of the stack. Returns
// NULL, with the file and the line in the error, if any script fails. `clock` may be NULL.
Program *program_load(const Content *content, void (*open_api)(lua_State *lua), Log log,
                      CpuClock *clock, Error *error);
void program_destroy(Program *program);

// NULL if there is none.
const Handler *program_handler(const Program *program, HandlerKind kind, const char *name);
Leaderboard *program_leaderboard(const Program *program, const char *name);
const Region *program_region(const Program *program, const char *name);

// --- Readers of arguments. Each raises an error that says what was wrong. ---

// `meant` may be NULL.
int program_fail_unknown(lua_State *lua, const char *noun, const char *typed, const char *meant);

// Plain text of 1 to `length_max` bytes.
const char *program_check_name(lua_State *lua, int index, size_t length_max);

// The index in the content of the id at `index`.
uint32_t program_check_id(lua_State *lua, int index, ContentTable table);

// A table with x, y and z in metres; y may be left out.
Position program_check_position(lua_State *lua, int index);

uint64_t program_check_delay_ms(lua_State *lua, int index);

// A table whose keys are all among `fields`, which ends with NULL.
void program_check_fields(lua_State *lua, int index, const char *const *fields);
