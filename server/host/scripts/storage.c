#include "server/host/scripts/storage.h"

#include "base/text.h"
#include "server/host/scripts/leaderboards.h"
#include "server/host/scripts/timer_index.h"
#include "server/lua/values.h"

#include <math.h>
#include <string.h>

enum {
    TIMER_DATA_LENGTH_MAX = 1000
};

static uint32_t id_of(const Character *owner) {
    return owner ? owner->player_id : 0;
}

// Takes a method's player off the arguments, which are then those of the world's function.
static Character *take_player(lua_State *lua) {
    Character *character = run_check_player(lua, 1);
    lua_remove(lua, 1);
    return character;
}

static void stage_value(lua_State *lua, Character *owner, const char *name, const char *text) {
    Transaction *transaction = run_to_change(lua)->game->transaction;
    Savepoint before = transaction_savepoint(transaction);
    transaction_set_value(transaction, owner, name, text);
    run_require(lua, before);
}

static void store_clock(Host *host, const ScriptAction *action) {
    (void)action;
    environment_store_clock(&host->game->env);
}

// --- Values and leaderboards. ---

static const char *check_value_name(lua_State *lua) {
    const char *name = program_check_name(lua, 1, VALUE_NAME_LENGTH_MAX);
    luaL_argcheck(lua, name[0] != TIMER_MARK, 1, "names that start with @ are the timers'");
    luaL_argcheck(lua, strncmp(name, "uses:", strlen("uses:")) != 0, 1,
                  "names that start with uses: count the uses of crafting's consumables");
    return name;
}

static int get(lua_State *lua, const Character *owner) {
    const char *name = check_value_name(lua);
    values_push_parsed(lua, transaction_value(run_of(lua)->game->transaction, owner, name));
    return 1;
}

static int set(lua_State *lua, Character *owner) {
    const ScriptRun *run = run_of(lua);
    const char *name = check_value_name(lua);
    luaL_checkany(lua, 2);
    const char *text =
        lua_isnil(lua, 2) ? NULL : values_push_json(lua, 2, VALUE_LENGTH_MAX, "a stored value");
    Leaderboard *board = owner ? program_leaderboard(run->program, name) : NULL;
    double old_key = NAN;
    if (board) {
        luaL_argexpected(lua, !text || lua_type(lua, 2) == LUA_TNUMBER, 2,
                         "a leaderboard's number");
        old_key = leaderboard_key(board, transaction_value(run->game->transaction, owner, name));
    }
    stage_value(lua, owner, name, text);
    // The value may hold a reading of the clock, which must not lie ahead of it after a crash.
    if (run->has_read_clock && !run_staged(lua, store_clock, NULL, 0)) {
        run_stage(lua, (ScriptAction){.apply = store_clock});
    }
    if (board) {
        run_rerank(lua, &board->ranking, (RankEntry){old_key, owner->player_id, NULL},
                   leaderboard_key(board, text));
    }
    return 0;
}

static Leaderboard *check_leaderboard(lua_State *lua) {
    Leaderboard *board = program_leaderboard(run_of(lua)->program, check_value_name(lua));
    luaL_argcheck(lua, board, 1, "no gather.leaderboard has that name");
    return board;
}

static int gather_top(lua_State *lua) {
    const ScriptRun *run = run_of(lua);
    Leaderboard *board = check_leaderboard(lua);
    lua_Integer count = luaL_optinteger(lua, 2, 10);
    luaL_argcheck(lua, count >= 0 && count <= SCRIPT_TOP_MAX, 2, "it gives at most 100");
    leaderboard_require_top(lua, board, (size_t)count);
    lua_newtable(lua);
    for (size_t i = 0; i < MIN_OF((size_t)count, board->ranking.count); i++) {
        RankEntry entry = board->ranking.items[i];
        lua_createtable(lua, 0, 3);
        run_push_named_player(lua, entry.player_id,
                              entry.name ? entry.name
                                         : accounts_name(run->host->accounts, entry.player_id));
        lua_setfield(lua, -2, "player");
        values_push(lua, sandbox_hold_json(lua, cJSON_CreateNumber(entry.key * board->sign)));
        lua_setfield(lua, -2, "score");
        lua_pushinteger(lua, (lua_Integer)ranking_count_below(&board->ranking, entry.key) + 1);
        lua_setfield(lua, -2, "rank");
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int player_rank(lua_State *lua) {
    const Character *character = take_player(lua);
    Leaderboard *board = check_leaderboard(lua);
    double key = leaderboard_key(
        board, transaction_value(run_of(lua)->game->transaction, character, board->name));
    if (isnan(key)) {
        lua_pushnil(lua);
    } else {
        lua_pushinteger(lua, leaderboard_rank(lua, board, character->player_id, key));
    }
    return 1;
}

// --- Timers. Their `name` here is that of the value, with its mark. ---

static const char *check_timer_name(lua_State *lua, int index) {
    luaL_argcheck(lua, !lua_isfunction(lua, index), index,
                  "a timer outlasts a restart, so it takes the name of a gather.timer");
    const char *name = program_check_name(lua, index, VALUE_NAME_LENGTH_MAX - 1);
    name = lua_pushfstring(lua, "%c%s", TIMER_MARK, name);
    luaL_argcheck(lua, timer_index_handler(run_of(lua)->program, name), index,
                  "no gather.timer has that name");
    return name;
}

// Returns whether there was one before.
static bool stage_timer(lua_State *lua, Character *owner, const char *name, const char *text) {
    ScriptRun *run = run_of(lua);
    double old_key =
        timer_index_key(run, id_of(owner), transaction_value(run->game->transaction, owner, name));
    stage_value(lua, owner, name, text);
    run_rerank(lua, &run->timers, (RankEntry){old_key, id_of(owner), (char *)name},
               timer_index_key(run, id_of(owner), text));
    return !isnan(old_key);
}

static int after(lua_State *lua, Character *owner) {
    uint64_t now_ms = (run_of(lua)->game->env.clock.age_us + US_PER_MS - 1) / US_PER_MS;
    uint64_t due_ms =
        timer_index_stored_ms(run_of(lua), id_of(owner), now_ms + program_check_delay_ms(lua, 1));
    lua_settop(lua, 3);
    const char *name = check_timer_name(lua, 2);
    const char *data = values_push_json(lua, 3, TIMER_DATA_LENGTH_MAX, "a timer's data");
    stage_timer(lua, owner, name, lua_pushfstring(lua, "[%I,%s]", (lua_Integer)due_ms, data));
    run_stage(lua, (ScriptAction){.apply = store_clock});
    return 0;
}

static int cancel(lua_State *lua, Character *owner) {
    lua_pushboolean(lua, stage_timer(lua, owner, check_timer_name(lua, 1), NULL));
    return 1;
}

typedef struct {
    Character *owner;
    char name[VALUE_NAME_LENGTH_MAX + 1];
} Firing;

static int push_timer(lua_State *lua, void *context) {
    const Firing *firing = context;
    lua_createtable(lua, 0, 3);
    values_push_parsed(
        lua, transaction_value(run_of(lua)->game->transaction, firing->owner, firing->name));
    lua_geti(lua, -1, 2);
    lua_setfield(lua, -3, "data");
    lua_pop(lua, 1);
    lua_pushstring(lua, firing->name + 1);
    lua_setfield(lua, -2, "name");
    run_push_player(lua, id_of(firing->owner));
    lua_setfield(lua, -2, "player");
    stage_timer(lua, firing->owner, firing->name, NULL);
    run_stage(lua, (ScriptAction){.apply = store_clock});
    return 1;
}

bool storage_fire_timer(ScriptRun *run, Fetch *fetch) {
    RankEntry entry = run->timers.items[run->timers.count - 1];
    Firing firing = {.owner = roster_find(&run->game->roster, entry.player_id)};
    text_copy(firing.name, sizeof firing.name, entry.name);
    entry.name = firing.name;
    RunDef def = {timer_index_handler(run->program, firing.name), .push_arguments = push_timer,
                  .context = &firing, .fetch = fetch};
    fetch_begin(fetch, run->host);
    fetch_player(fetch, fetch_row_by_id(fetch, entry.player_id));
    Outcome outcome;
    if (run_handler(run, &def, &outcome)) {
        return true;
    }
    if (fetch->status == FETCH_WAITING || run->has_met_failure) {
        return false;
    }
    ranking_move(&run->timers, entry, NAN); // or it would fail again at once, for ever
    transaction_begin(run->game->transaction, NULL);
    transaction_set_value(run->game->transaction, firing.owner, firing.name, NULL);
    transaction_commit(run->game->transaction);
    return true;
}

// --- The indices. ---

void storage_add_player(ScriptRun *run, uint32_t player_id) {
    const Character *character = roster_find(&run->game->roster, player_id);
    timer_index_add(run, player_id, &character->values);
    leaderboards_add_resident(run, character);
}

void storage_remove_player(ScriptRun *run, uint32_t player_id, bool is_erased) {
    timer_index_remove(run, player_id);
    leaderboards_remove_resident(run, roster_find(&run->game->roster, player_id),
                                 is_erased ? NULL : accounts_name(run->host->accounts, player_id));
}

void storage_index(ScriptRun *run) {
    const Roster *roster = &run->game->roster;
    timer_index_start(run);
    leaderboards_start(run);
    if (run->program) {
        timer_index_add(run, 0, &roster->world_values);
    }
    for (size_t i = 0; run->program && i < roster->characters.count; i++) {
        storage_add_player(run, roster->characters.items[i]->player_id);
    }
}

// --- The same four, for the world and for a player. ---

static int gather_get(lua_State *lua) {
    return get(lua, NULL);
}

static int gather_set(lua_State *lua) {
    return set(lua, NULL);
}

static int gather_after(lua_State *lua) {
    return after(lua, NULL);
}

static int gather_cancel(lua_State *lua) {
    return cancel(lua, NULL);
}

static int player_get(lua_State *lua) {
    return get(lua, take_player(lua));
}

static int player_set(lua_State *lua) {
    return set(lua, take_player(lua));
}

static int player_after(lua_State *lua) {
    return after(lua, take_player(lua));
}

static int player_cancel(lua_State *lua) {
    return cancel(lua, take_player(lua));
}

const luaL_Reg STORAGE_FUNCTIONS[] = {{"get", gather_get},     {"set", gather_set},
                                      {"after", gather_after}, {"cancel", gather_cancel},
                                      {"top", gather_top},     {NULL, NULL}};

const luaL_Reg STORAGE_METHODS[] = {{"get", player_get},     {"set", player_set},
                                    {"after", player_after}, {"cancel", player_cancel},
                                    {"rank", player_rank},   {NULL, NULL}};
