// One run of a handler, which is one transaction, and what the functions of the API need for it.
//
// Such a function changes nothing itself. Items, experience and stored values are steps of the item
// transaction, and anything else is a ScriptAction. When the handler returns, all of them happen;
// if it fails, none does. A pcall that fails undoes its own part.
//
// To add a function: check its arguments and all that could go wrong, stage an action, and give it
// a row in api.c and its annotation in config/template/types/gather.lua. A test fails without that.
//
//     static void apply_heal(Host *host, const ScriptAction *action) { ... }
//
//     static int player_heal(lua_State *lua) {
//         run_stage(lua, (ScriptAction){apply_heal, .character = run_check_player(lua, 1)});
//         return 0;
//     }
//
// A run that reaches for a player who is not in memory is undone in the same way, and its caller
// runs the handler again once the fetch is ready.
//
// Any call into Lua may raise an error, which is a longjmp. So hold no memory of your own over one.
#pragma once

#include "server/game/game_parts.h"
#include "server/host/host_state.h"
#include "server/host/loading/fetch.h"
#include "server/host/scripts/program.h"
#include "server/host/scripts/script_limits.h"

typedef struct ScriptAction ScriptAction;

struct ScriptAction {
    void (*apply)(Host *host, const ScriptAction *action); // it cannot fail
    bool is_message; // so it follows every change, and waits for the disk with them
    // Whichever of these it needs. The strings are copied.
    Character *character;
    uint32_t id;
    uint32_t number;
    bool is_set;
    double range_m;
    uint32_t space;
    Root root;
    const char *name;
    const char *text;
    // Of run_rerank.
    Ranking *ranking;
    double old_key, key;
};

// A host has one, which is used again and again.
struct ScriptRun {
    Host *host;
    Game *game;
    Program *program; // NULL if the content has no scripts
    CpuClock *clock;
    bool is_read_only;
    bool has_read_clock; // in any run so far
    ARRAY(ScriptAction) actions;
    const Handler *handler; // that is running
    Fetch *fetch;           // of that run
    uint32_t slow_reads;    // likewise
    bool has_met_failure;   // of the database, in that run

    // Of timer_index.c.
    Ranking timers; // the soonest is last
    uint64_t player_clock_ms;
    Fetch timer_scan;
    uint64_t timer_scan_us;

    // Of leaderboards.c.
    Fetch board_fetch;
    bool are_boards_loading;
    uint64_t board_refresh_us;

    Rate log_rate;
    uint64_t lines_not_logged;
    uint64_t count, failures, steps; // of all runs so far
};

// What differs from one kind of handler to another. Each function may be NULL, and may raise
// errors.
typedef struct {
    const Handler *handler;
    bool is_read_only;
    int (*push_arguments)(lua_State *lua, void *context); // returns how many
    void (*take_results)(lua_State *lua, void *context);  // they are at 1 and 2
    void *context;
    bool has_listener; // to whom the caller passes a refusal, so it is not logged
    Fetch *fetch;      // the caller clears it, unless it is left waiting
} RunDef;

// Runs the handler, and then commits, or undoes and logs. Returns `outcome->ok`, which is false too
// if it has to wait.
bool run_handler(ScriptRun *run, const RunDef *def, Outcome *outcome);

// To the server's log, within a rate.
void run_log(ScriptRun *run, LogLevel level, const char *format, ...) PRINTF_LIKE(3, 4);

// --- For the functions of the API. ---

// Raises an error while scripts load. The second also does in a veto, and charges for one change.
ScriptRun *run_of(lua_State *lua);
ScriptRun *run_to_change(lua_State *lua);

void run_stage(lua_State *lua, ScriptAction action);

// The newest staged action of this kind for a character, or else with this id; NULL if none.
const ScriptAction *run_staged(lua_State *lua, void (*apply)(Host *, const ScriptAction *),
                               const Character *character, uint32_t id);

// Moves an entry at once, so that the run reads what it wrote, and back if the run fails.
void run_rerank(lua_State *lua, Ranking *ranking, RankEntry entry, double key);

// Undoes the item transaction's steps since `before`, and raises a refusal, if they cannot be.
void run_require(lua_State *lua, Savepoint before);

// An Attempt, for pcall.
bool run_attempt(lua_State *lua, int argument_count);

// Call it after using the run's fetch. It returns only if that has all that was asked for.
void run_require_fetched(lua_State *lua);

// Pushes nil for a player who has no character. The second is for one who is known to have.
void run_push_player(lua_State *lua, uint32_t player_id);
void run_push_named_player(lua_State *lua, uint32_t player_id, const char *name);

// The first loads an absent player, and the others do not. The last gives NULL for one.
Character *run_check_player(lua_State *lua, int index);
uint32_t run_check_player_id(lua_State *lua, int index);
Character *run_check_online_player(lua_State *lua, int index);

// The catalog's number of the id at `index`.
uint32_t run_check_number(lua_State *lua, int index, ContentTable table);

// Reads {x, y, z, space, yaw} into an action's `space` and `root`. It is in `space` if it names
// none, and in the first space if that is 0.
ScriptAction run_check_place(lua_State *lua, int index, uint32_t space);
void run_push_place(lua_State *lua, uint32_t space, Position position);

// The id of a resource or an object.
uint32_t run_check_serial(lua_State *lua, int index);

// For a message to every player.
void run_charge_for_all(lua_State *lua, const char *text);

// Pushes the metatable of players, which is empty at first.
void run_push_player_type(lua_State *lua);

// Lets go of the table of a player who has left.
void run_forget_player(ScriptRun *run, uint32_t player_id);
