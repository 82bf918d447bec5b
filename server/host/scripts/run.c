#include "server/host/scripts/run.h"

#include "base/text.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// In Lua's registry.
#define PLAYER_TYPE "player"
#define ONLINE_PLAYERS "online"

// --- Staging. ---

ScriptRun *run_of(lua_State *lua) {
    ScriptRun *run = ((Program *)sandbox_context(lua))->run;
    if (!run) {
        luaL_error(lua, "there is no world yet while scripts load; do this in a handler, such as "
                        "gather.on(\"started\", ...)");
    }
    return run;
}

ScriptRun *run_to_change(lua_State *lua) {
    ScriptRun *run = run_of(lua);
    if (run->is_read_only) {
        luaL_error(lua, "a handler of gather.before cannot change or send anything, since the "
                        "request may still fail");
    }
    sandbox_charge(lua, SCRIPT_STEPS_PER_CHANGE);
    return run;
}

void run_stage(lua_State *lua, ScriptAction action) {
    ScriptRun *run = run_to_change(lua);
    action.name = action.name ? memory_copy_text(action.name) : NULL;
    action.text = action.text ? memory_copy_text(action.text) : NULL;
    ARRAY_PUSH(&run->actions, action);
}

const ScriptAction *run_staged(lua_State *lua, void (*apply)(Host *, const ScriptAction *),
                               const Character *character, uint32_t id) {
    const ScriptRun *run = run_of(lua);
    sandbox_charge(lua, run->actions.count / 4);
    for (size_t i = run->actions.count; i-- > 0;) {
        const ScriptAction *action = &run->actions.items[i];
        if (action->apply == apply &&
            (character ? action->character == character : id == 0 || action->id == id)) {
            return action;
        }
    }
    return NULL;
}

void run_rerank(lua_State *lua, Ranking *ranking, RankEntry entry, double key) {
    sandbox_charge(lua, ranking->count / SANDBOX_BYTES_PER_STEP);
    run_stage(lua, (ScriptAction){.id = entry.player_id,
                                  .name = entry.name,
                                  .ranking = ranking,
                                  .old_key = entry.key,
                                  .key = key});
    ranking_move(ranking, entry, key);
}

static void drop_actions(ScriptRun *run, size_t kept, bool undoes) {
    while (run->actions.count > kept) {
        ScriptAction *action = &run->actions.items[--run->actions.count];
        if (undoes && action->ranking) {
            ranking_move(action->ranking,
                         (RankEntry){action->key, action->id, (char *)action->name},
                         action->old_key);
        }
        free((char *)action->name);
        free((char *)action->text);
    }
}

void run_require(lua_State *lua, Savepoint before) {
    Refusal refusal = transaction_check_or_undo(run_of(lua)->game->transaction, before);
    if (refusal.reason) {
        sandbox_refuse(lua, refusal_word(refusal.reason), refusal.message);
    }
}

bool run_attempt(lua_State *lua, int argument_count) {
    ScriptRun *run = ((Program *)sandbox_context(lua))->run;
    if (!run) {
        return sandbox_try(lua, argument_count);
    }
    Savepoint before = transaction_savepoint(run->game->transaction);
    size_t action_count = run->actions.count;
    bool ok = sandbox_try(lua, argument_count);
    if (!ok) {
        transaction_undo(run->game->transaction, before);
        drop_actions(run, action_count, true);
    }
    return ok;
}

// --- Players, ids and places. ---

void run_push_player_type(lua_State *lua) {
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, PLAYER_TYPE);
}

void run_require_fetched(lua_State *lua) {
    Fetch *fetch = run_of(lua)->fetch;
    FetchStatus status = fetch->status;
    bool is_too_much = MAX_OF(fetch->reads.count, fetch->pinned.count) > SCRIPT_ABSENT_MAX;
    if (status == FETCH_WAITING && !is_too_much) {
        sandbox_interrupt(lua);
    }
    fetch->status = FETCH_OK; // the script may catch what follows, and go on
    if (status == FETCH_WAITING) {
        luaL_error(lua, "one run can reach at most %d players who are not online",
                   SCRIPT_ABSENT_MAX);
    } else if (status == FETCH_FAILED) {
        const char *reason = fetch->elsewhere[0] ? "elsewhere" : "storage";
        run_of(lua)->has_met_failure |= !fetch->elsewhere[0];
        fetch->elsewhere[0] = '\0';
        sandbox_refuse(lua, reason, fetch->failure.message);
    }
}

void run_push_player(lua_State *lua, uint32_t player_id) {
    const ScriptRun *run = run_of(lua);
    const AccountRow *row = fetch_row_by_id(run->fetch, player_id);
    run_require_fetched(lua);
    if (row && (roster_find(&run->game->roster, player_id) ||
                !accounts_by_id(run->host->accounts, player_id))) {
        run_push_named_player(lua, player_id, row->name);
    } else {
        lua_pushnil(lua);
    }
}

// One who is online is always the same table, so that it works as a key.
void run_push_named_player(lua_State *lua, uint32_t player_id, const char *name) {
    const Character *character = roster_find(&run_of(lua)->game->roster, player_id);
    sandbox_charge(lua, SANDBOX_BYTES_PER_STEP);
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, ONLINE_PLAYERS);
    if (lua_rawgeti(lua, -1, player_id) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_createtable(lua, 0, 2);
        luaL_setmetatable(lua, PLAYER_TYPE);
        if (character && character->online) {
            lua_pushvalue(lua, -1);
            lua_rawseti(lua, -3, player_id);
        }
    }
    lua_remove(lua, -2);
    lua_pushinteger(lua, player_id);
    lua_setfield(lua, -2, "id");
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, "name");
}

static int forget_player(lua_State *lua) {
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, ONLINE_PLAYERS);
    lua_pushnil(lua);
    lua_rawseti(lua, -2, *(const uint32_t *)lua_touserdata(lua, 1));
    return 0;
}

void run_forget_player(ScriptRun *run, uint32_t player_id) {
    Outcome outcome;
    sandbox_run(run->program->sandbox, (SandboxBudget){.steps = 1, .bytes = SANDBOX_STRING_MAX},
                forget_player, &player_id, &outcome);
}

uint32_t run_check_player_id(lua_State *lua, int index) {
    int top = lua_gettop(lua);
    bool is_player = lua_istable(lua, index) && lua_getmetatable(lua, index) &&
                     luaL_getmetatable(lua, PLAYER_TYPE) && lua_rawequal(lua, -1, -2) &&
                     lua_getfield(lua, index, "id") == LUA_TNUMBER;
    if (!is_player) {
        lua_settop(lua, top);
        luaL_typeerror(lua, index,
                       index == 1 ? "player (write player:f(), with a colon)" : "player");
    }
    uint32_t player_id = (uint32_t)lua_tointeger(lua, -1);
    lua_settop(lua, top);
    return player_id;
}

Character *run_check_online_player(lua_State *lua, int index) {
    Character *character = roster_find(&run_of(lua)->game->roster, run_check_player_id(lua, index));
    return character && character->online ? character : NULL;
}

Character *run_check_player(lua_State *lua, int index) {
    const ScriptRun *run = run_of(lua);
    uint32_t player_id = run_check_player_id(lua, index);
    Character *character = roster_find(&run->game->roster, player_id);
    if (!character || !character->online) {
        fetch_player(run->fetch, fetch_row_by_id(run->fetch, player_id));
        run_require_fetched(lua);
    }
    luaL_argcheck(lua, character, index, "that player has been erased");
    return character;
}

uint32_t run_check_number(lua_State *lua, int index, ContentTable table) {
    return catalog_number(&run_of(lua)->game->env.catalog, table,
                          program_check_id(lua, index, table));
}

ScriptAction run_check_place(lua_State *lua, int index, uint32_t space) {
    static const char *const FIELDS[] = {"x", "y", "z", "space", "yaw", NULL};
    const Catalog *catalog = &run_of(lua)->game->env.catalog;
    program_check_fields(lua, index, FIELDS);
    ScriptAction place = {
        .root.position = program_check_position(lua, index),
        .space = catalog_has_space(catalog, space) ? space : catalog_first_space(catalog)};
    if (lua_getfield(lua, index, "space") != LUA_TNIL) {
        // It may be one that an operator made.
        place.space =
            catalog_find(catalog, CONTENT_SPACES, program_check_name(lua, -1, ID_LENGTH_MAX));
        if (!catalog_has_space(catalog, place.space)) {
            place.space = run_check_number(lua, -1, CONTENT_SPACES);
        }
    }
    lua_getfield(lua, index, "yaw");
    place.root.yaw = yaw_from_radians(lua_tonumber(lua, -1) / DEGREES_PER_RADIAN);
    lua_pop(lua, 2);
    if (!content_box_contains(catalog_space_bounds(catalog, place.space), place.root.position)) {
        luaL_error(lua, "that place is outside the bounds of \"%s\"",
                   catalog_id(catalog, CONTENT_SPACES, place.space));
    }
    return place;
}

void run_push_place(lua_State *lua, uint32_t space, Position position) {
    static const char *const AXES[] = {"x", "y", "z"};
    double metres[3];
    position_to_metres(position, metres);
    lua_createtable(lua, 0, 5);
    for (size_t axis = 0; axis < COUNT_OF(AXES); axis++) {
        lua_pushnumber(lua, metres[axis]);
        lua_setfield(lua, -2, AXES[axis]);
    }
    lua_pushstring(lua, catalog_id(&run_of(lua)->game->env.catalog, CONTENT_SPACES, space));
    lua_setfield(lua, -2, "space");
}

uint32_t run_check_serial(lua_State *lua, int index) {
    lua_Integer id = luaL_checkinteger(lua, index);
    luaL_argcheck(lua, id > 0 && id <= UINT32_MAX, index, "that is no id");
    return (uint32_t)id;
}

void run_charge_for_all(lua_State *lua, const char *text) {
    uint64_t steps_each = SANDBOX_BYTES_PER_STEP + strlen(text) / SANDBOX_BYTES_PER_STEP;
    sandbox_charge(lua, run_of(lua)->game->roster.online.count * steps_each);
}

// --- Running. ---

void run_log(ScriptRun *run, LogLevel level, const char *format, ...) {
    const Host *host = run->host;
    RateLimit limit = {SCRIPT_LOG_INTERVAL_MS * US_PER_MS, SCRIPT_LOG_BURST};
    if (!rate_allow(&run->log_rate, limit, host->now_us)) {
        run->lines_not_logged++;
        return;
    }
    char line[LOG_LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(line, sizeof line, format, arguments);
    va_end(arguments);
    LogFields fields = {.event = "script"};
    if (run->lines_not_logged > 0) {
        log_event(&host->log, level, fields, "%s (after %" PRIu64 " lines that are left out)", line,
                  run->lines_not_logged);
    } else {
        log_event(&host->log, level, fields, "%s", line);
    }
    run->lines_not_logged = 0;
}

static int call_handler(lua_State *lua) {
    const RunDef *def = lua_touserdata(lua, 1);
    lua_settop(lua, 0);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, def->handler->function);
    lua_call(lua, def->push_arguments ? def->push_arguments(lua, def->context) : 0, 2);
    if (def->take_results) {
        def->take_results(lua, def->context);
    }
    return 0;
}

static void apply_actions(const ScriptRun *run, bool messages) {
    for (size_t i = 0; i < run->actions.count; i++) {
        const ScriptAction *action = &run->actions.items[i];
        if (action->apply && action->is_message == messages) {
            action->apply(run->host, action);
        }
    }
}

static void report_failure(ScriptRun *run, const RunDef *def, const Outcome *outcome) {
    static const char *const KINDS[HANDLER_KIND_COUNT] = {
        [HANDLER_EVENT] = "the event",     [HANDLER_VETO] = "the check before",
        [HANDLER_CALL] = "the call",       [HANDLER_TIMER] = "the timer",
        [HANDLER_COMMAND] = "the command", [HANDLER_INTERVAL] = "the timer"};
    bool is_refusal = outcome->reason[0] != '\0';
    run->failures += !is_refusal;
    if (!is_refusal || !def->has_listener) {
        // An error with no line is about what the handler was given, or what it returned.
        run_log(run, is_refusal ? LOG_LEVEL_WARNING : LOG_LEVEL_ERROR,
                "%s: %s (in %s %s, which has changed nothing)",
                outcome->where[0] ? outcome->where : def->handler->where, outcome->message,
                KINDS[def->handler->kind], def->handler->name);
    }
}

bool run_handler(ScriptRun *run, const RunDef *def, Outcome *outcome) {
    const Settings *settings = run->host->settings;
    Transaction *transaction = run->game->transaction;
    assert(def->is_read_only || !run->host->journal.failing);
    SandboxBudget budget = {settings->script_steps_max,
                            (size_t)settings->script_memory_max_kib << 10, run->clock,
                            settings->script_steps_max * US_PER_MS / SCRIPT_STEPS_PER_MS};
    run->is_read_only = def->is_read_only;
    run->handler = def->handler;
    run->fetch = def->fetch;
    run->slow_reads = 0;
    run->has_met_failure = false;
    fetch_begin(def->fetch, run->host);
    transaction_begin(transaction, def->handler->name);
    run->program->run = run;
    sandbox_run(run->program->sandbox, budget, call_handler, (void *)def, outcome);
    run->program->run = NULL;
    outcome->steps += SCRIPT_STEPS_PER_RUN;
    run->steps += outcome->steps;
    run->count++;

    if (outcome->ok) {
        Refusal refusal = transaction_commit(transaction);
        assert(!refusal.reason); // each step was checked as it was staged
        (void)refusal;
        apply_actions(run, false);
        apply_actions(run, true);
    } else {
        transaction_abort(transaction);
        if (def->fetch->status != FETCH_WAITING) {
            report_failure(run, def, outcome);
        }
    }
    drop_actions(run, 0, !outcome->ok);
    return outcome->ok;
}
