#include "server/host/scripts/api.h"

#include "base/text.h"
#include "server/game/character/cosmetics.h"
#include "server/host/names.h"
#include "server/host/scripts/sharing.h"
#include "server/host/scripts/storage.h"
#include "server/host/worlds/travel.h"
#include "server/lua/library.h"
#include "server/lua/ordering.h"
#include "server/lua/values.h"

#include <math.h>
#include <string.h>

// --- Errors, the log and time. ---

static const char *check_sentence(lua_State *lua, int index, size_t length_max) {
    char clean[SENTENCE_LENGTH_MAX + 1];
    sandbox_charge(lua, length_max / SANDBOX_BYTES_PER_STEP);
    if (!names_clean_sentence(clean, length_max + 1, luaL_checkstring(lua, index))) {
        luaL_error(lua, "that text is over %d bytes", (int)length_max);
    }
    return lua_pushstring(lua, clean);
}

static int gather_refuse(lua_State *lua) {
    const char *reason =
        lua_isnoneornil(lua, 2) ? "refused" : program_check_name(lua, 2, WORD_LENGTH_MAX);
    return sandbox_refuse(lua, reason, check_sentence(lua, 1, CHAT_LENGTH_MAX));
}

// It is no part of the transaction, so that it can show why a run fails.
static int print(lua_State *lua) {
    const Program *program = sandbox_context(lua);
    const char *text = library_join_arguments(lua);
    sandbox_charge(lua, (uint64_t)SCRIPT_STEPS_PER_CHANGE * 10);
    luaL_where(lua, 1);
    if (program->run) {
        run_log(program->run, LOG_LEVEL_INFO, "%s%s", lua_tostring(lua, -1), text);
    } else {
        log_line(&program->log, LOG_LEVEL_INFO, "%s%s", lua_tostring(lua, -1), text);
    }
    return 0;
}

static int pcall(lua_State *lua) {
    return library_pcall(lua, run_attempt);
}

static int xpcall(lua_State *lua) {
    return library_xpcall(lua, run_attempt);
}

static int gather_time(lua_State *lua) {
    lua_pushinteger(lua, run_of(lua)->host->unix_s);
    return 1;
}

static int gather_clock(lua_State *lua) {
    ScriptRun *run = run_of(lua);
    run->has_read_clock = true;
    lua_pushnumber(lua, (double)run->game->env.clock.age_us / US_PER_S);
    return 1;
}

// --- Who there is. ---

static int gather_player(lua_State *lua) {
    const ScriptRun *run = run_of(lua);
    sandbox_charge(lua, SCRIPT_STEPS_PER_CHANGE);
    if (lua_type(lua, 1) == LUA_TSTRING) {
        sandbox_charge(lua, residents_count(run->host->residents));
        const AccountRow *row = fetch_row_by_name(run->fetch, lua_tostring(lua, 1));
        run_push_player(lua, row ? (uint32_t)row->player_id : 0);
    } else {
        lua_Integer id = luaL_checkinteger(lua, 1);
        run_push_player(lua, id > 0 && id <= UINT32_MAX ? (uint32_t)id : 0);
    }
    return 1;
}

static int gather_players(lua_State *lua) {
    const Roster *roster = &run_of(lua)->game->roster;
    lua_createtable(lua, (int)roster->online.count, 0);
    for (size_t i = 0; i < roster->online.count; i++) {
        run_push_player(lua, roster->online.items[i]->player_id);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int player_is_online(lua_State *lua) {
    lua_pushboolean(lua, run_check_online_player(lua, 1) != NULL);
    return 1;
}

static int player_role(lua_State *lua) {
    const AccountRow *row = fetch_row_by_id(run_of(lua)->fetch, run_check_player_id(lua, 1));
    run_require_fetched(lua);
    lua_pushstring(lua, accounts_role_word(row ? (Role)row->role : ROLE_PLAYER));
    return 1;
}

static int player_equals(lua_State *lua) {
    lua_getfield(lua, 1, "id");
    lua_getfield(lua, 2, "id");
    lua_pushboolean(lua, lua_rawequal(lua, -1, -2) && lua_getmetatable(lua, 1) &&
                             lua_getmetatable(lua, 2) && lua_rawequal(lua, -1, -2));
    return 1;
}

static int player_to_string(lua_State *lua) {
    lua_getfield(lua, 1, "name");
    return 1;
}

// --- Items, experience and cosmetics. ---

static Stack check_stack(lua_State *lua, int item_index, int quantity_index) {
    uint32_t item = run_check_number(lua, item_index, CONTENT_ITEMS);
    int is_whole = lua_type(lua, quantity_index) == LUA_TNUMBER;
    lua_Integer quantity = is_whole ? lua_tointegerx(lua, quantity_index, &is_whole) : 0;
    if (!is_whole || quantity < 0 || quantity > QUANTITY_MAX) {
        luaL_error(lua, "the quantity of %s must be a whole number from 0 to %d",
                   lua_tostring(lua, item_index), QUANTITY_MAX);
    }
    return (Stack){item, (uint32_t)quantity};
}

// Stages a move for each item of the table in this field of the second argument.
static void stage_moves(lua_State *lua, const char *field, Location from, Location to) {
    int top = lua_gettop(lua);
    int type = lua_getfield(lua, 2, field);
    if (type != LUA_TNIL && type != LUA_TTABLE) {
        luaL_error(lua, "%s is a table such as { coins = 10 }", field);
    }
    lua_Integer count = type == LUA_TTABLE ? ordering_push_keys(lua, -1) : 0;
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, top + 2, i);
        lua_pushvalue(lua, -1);
        lua_rawget(lua, top + 1);
        transaction_move(run_to_change(lua)->game->transaction, check_stack(lua, -2, -1), from, to,
                         CAUSE_SCRIPT);
        lua_pop(lua, 2);
    }
    lua_settop(lua, top);
}

static int player_exchange(lua_State *lua) {
    static const char *const FIELDS[] = {"take", "give", "with", NULL};
    Character *character = run_check_player(lua, 1);
    program_check_fields(lua, 2, FIELDS);
    Location other = {0};
    if (lua_getfield(lua, 2, "with") != LUA_TNIL) {
        other = in_bag(run_check_player(lua, lua_gettop(lua)));
        luaL_argcheck(lua, other.owner != character, 2, "an exchange is with somebody else");
    }
    Savepoint before = transaction_savepoint(run_to_change(lua)->game->transaction);
    stage_moves(lua, "take", in_bag(character), other);
    stage_moves(lua, "give", other, in_bag(character));
    run_require(lua, before);
    return 0;
}

static int player_count(lua_State *lua) {
    static const char *const PLACES[] = {"bag", "bank", "equipment", NULL};
    Character *character = run_check_player(lua, 1);
    uint32_t item = run_check_number(lua, 2, CONTENT_ITEMS);
    int place = luaL_checkoption(lua, 3, PLACES[0], PLACES);
    const Transaction *transaction = run_of(lua)->game->transaction;
    sandbox_charge(lua, SANDBOX_BYTES_PER_STEP);
    uint64_t count = 0;
    if (strcmp(PLACES[place], "equipment") != 0) {
        count = transaction_count(transaction, item, (place ? in_bank : in_bag)(character));
    } else {
        for (uint32_t number = 1; number <= EQUIPMENT_SLOTS_MAX; number++) {
            count += transaction_count(transaction, item, in_equipment(character, number));
        }
    }
    lua_pushinteger(lua, (lua_Integer)count);
    return 1;
}

static TrainedSkill check_skill(lua_State *lua) {
    const Character *character = run_check_player(lua, 1);
    return transaction_skill(run_of(lua)->game->transaction, character,
                             run_check_number(lua, 2, CONTENT_SKILLS));
}

static int player_level(lua_State *lua) {
    lua_pushinteger(lua, check_skill(lua).level);
    return 1;
}

static int player_xp(lua_State *lua) {
    lua_pushnumber(lua, check_skill(lua).xp_tenths / 10.0);
    return 1;
}

static int player_add_xp(lua_State *lua) {
    uint32_t skill = check_skill(lua).skill;
    double tenths = round(luaL_checknumber(lua, 3) * 10);
    luaL_argcheck(lua, tenths >= 0, 3, "experience cannot be taken away");
    Transaction *transaction = run_to_change(lua)->game->transaction;
    Savepoint before = transaction_savepoint(transaction);
    transaction_gain_xp(transaction, run_check_player(lua, 1), skill,
                        (uint32_t)fmin(tenths, XP_TENTHS_MAX));
    run_require(lua, before);
    return 0;
}

static void apply_grant(Host *host, const ScriptAction *action) {
    cosmetics_set_granted(&host->game->env, action->character, action->number, true);
}

static int player_grant(lua_State *lua) {
    Character *character = run_check_player(lua, 1);
    run_stage(lua, (ScriptAction){apply_grant, .character = character,
                                  .number = run_check_number(lua, 2, CONTENT_COSMETICS)});
    return 0;
}

// --- Places. ---

static void apply_teleport(Host *host, const ScriptAction *action) {
    movement_jump(&host->game->movement, action->character, action->space, action->root,
                  "teleport");
}

// Where the first argument will be after this run.
static ScriptAction place_of_player(lua_State *lua) {
    Character *character = run_check_player(lua, 1);
    const ScriptAction *staged = run_staged(lua, apply_teleport, character, 0);
    return staged ? *staged
                  : (ScriptAction){
                        .character = character, .space = character->space, .root = character->root};
}

static int player_position(lua_State *lua) {
    ScriptAction place = place_of_player(lua);
    run_push_place(lua, place.space, place.root.position);
    lua_pushnumber(lua, yaw_to_radians(place.root.yaw) * DEGREES_PER_RADIAN);
    lua_setfield(lua, -2, "yaw");
    return 1;
}

static int player_teleport(lua_State *lua) {
    ScriptAction from = place_of_player(lua);
    ScriptAction to = run_check_place(lua, 2, from.space);
    if (lua_getfield(lua, 2, "yaw") == LUA_TNIL) {
        to.root.yaw = from.root.yaw;
    }
    // For the search for room, and the surroundings that the player is sent.
    sandbox_charge(lua, SCRIPT_STEPS_PER_CHANGE);
    luaL_argcheck(lua,
                  movement_find_room(&run_of(lua)->game->movement, to.space, &to.root.position), 2,
                  "nobody can stand there: it is inside a solid, or has no floor");
    to.apply = apply_teleport;
    to.character = from.character;
    run_stage(lua, to);
    return 0;
}

static void apply_transfer(Host *host, const ScriptAction *action) {
    JourneyDef def = {action->character->player_id, AIM_INSTANCE,
                      .place = {.has_position = action->is_set, .root = action->root},
                      .friend_id = action->id, .request = MESSAGE_TRANSFER};
    text_copy(def.place.world, sizeof def.place.world, action->name);
    text_copy(def.place.space, sizeof def.place.space, action->text);
    travel_start(host->travel, &def);
}

// The place is the other world's to check.
static int player_transfer(lua_State *lua) {
    static const char *const FIELDS[] = {"x", "y", "z", "space", "yaw", "with", NULL};
    ScriptAction action = {apply_transfer, .character = run_check_player(lua, 1),
                           .name = program_check_name(lua, 2, WORLD_NAME_LENGTH_MAX), .text = ""};
    luaL_argcheck(lua, worlds_is_name(action.name), 2, "a world's name is " WORLD_NAME_RULE);
    if (!lua_isnoneornil(lua, 3)) {
        program_check_fields(lua, 3, FIELDS);
        if (lua_getfield(lua, 3, "space") != LUA_TNIL) {
            action.text = program_check_name(lua, -1, ID_LENGTH_MAX);
        }
        if (lua_getfield(lua, 3, "with") != LUA_TNIL) {
            action.id = run_check_serial(lua, -1);
        }
        action.is_set =
            lua_getfield(lua, 3, "x") != LUA_TNIL || lua_getfield(lua, 3, "z") != LUA_TNIL;
        action.root.position = action.is_set ? program_check_position(lua, 3) : (Position){0};
        lua_getfield(lua, 3, "yaw");
        action.root.yaw = yaw_from_radians(lua_tonumber(lua, -1) / DEGREES_PER_RADIAN);
    }
    sandbox_charge(lua, SCRIPT_STEPS_PER_CHANGE);
    run_stage(lua, action);
    return 0;
}

bool api_region_contains(const ScriptRun *run, const Region *region, uint32_t space,
                         Position position, double margin_m) {
    if (space != catalog_number(&run->game->env.catalog, CONTENT_SPACES, region->space)) {
        return false;
    }
    Position nearest;
    for (size_t axis = 0; axis < COUNT_OF(nearest.mm); axis++) {
        nearest.mm[axis] =
            MIN_OF(MAX_OF(position.mm[axis], region->box.min.mm[axis]), region->box.max.mm[axis]);
    }
    return position_distance_m(position, nearest) <= region->radius_m + margin_m;
}

static bool is_in_region(lua_State *lua, int index, uint32_t space, Position position) {
    const ScriptRun *run = run_of(lua);
    sandbox_charge(lua, run->program->regions.count);
    const Region *region =
        program_region(run->program, program_check_name(lua, index, ID_LENGTH_MAX));
    luaL_argcheck(lua, region, index, "no gather.region has that name");
    return api_region_contains(run, region, space, position, 0);
}

static int player_is_in(lua_State *lua) {
    ScriptAction place = place_of_player(lua);
    lua_pushboolean(lua, is_in_region(lua, 2, place.space, place.root.position));
    return 1;
}

static int gather_is_in(lua_State *lua) {
    const Catalog *catalog = &run_of(lua)->game->env.catalog;
    Position position = program_check_position(lua, 1);
    uint32_t space = lua_getfield(lua, 1, "space") == LUA_TSTRING
                         ? catalog_find(catalog, CONTENT_SPACES, lua_tostring(lua, -1))
                         : catalog_first_space(catalog);
    lua_pushboolean(lua, is_in_region(lua, 2, space, position));
    return 1;
}

// --- Spawning. ---

static void apply_spawn(Host *host, const ScriptAction *action) {
    resources_spawn(&host->game->resources, action->number, action->space, action->root.position);
}

static void apply_despawn(Host *host, const ScriptAction *action) {
    resources_despawn(&host->game->resources, action->id, NULL);
}

// Ids are given out in order, so the one that it will get is known.
static int gather_spawn(lua_State *lua) {
    const Resources *resources = &run_of(lua)->game->resources;
    uint32_t kind = run_check_number(lua, 1, CONTENT_KINDS);
    ScriptAction spawn = run_check_place(lua, 2, 0);
    const ScriptAction *previous = run_staged(lua, apply_spawn, NULL, 0);
    uint32_t last_id = MAX_OF(resources->last_spawned_id, SPAWNED_FIRST_ID - 1);
    uint32_t staged_count = previous ? previous->id - last_id : 0;
    if (resources->spawned_count + staged_count >= SPAWNED_RESOURCES_MAX ||
        last_id + staged_count == UINT32_MAX) {
        return luaL_error(lua, "at most %d resources can be spawned", SPAWNED_RESOURCES_MAX);
    }
    spawn.apply = apply_spawn;
    spawn.number = kind;
    spawn.id = last_id + staged_count + 1;
    run_stage(lua, spawn);
    lua_pushinteger(lua, spawn.id);
    return 1;
}

static int gather_despawn(lua_State *lua) {
    uint32_t id = run_check_serial(lua, 1);
    luaL_argcheck(lua, id >= SPAWNED_FIRST_ID, 1, "content placed that resource");
    bool exists = entities_find(&run_of(lua)->game->resources.all, id) ||
                  run_staged(lua, apply_spawn, NULL, id);
    lua_pushboolean(lua, exists && !run_staged(lua, apply_despawn, NULL, id));
    if (lua_toboolean(lua, -1)) {
        run_stage(lua, (ScriptAction){apply_despawn, .id = id});
    }
    return 1;
}

static int gather_drop(lua_State *lua) {
    Stack stack = check_stack(lua, 1, 2);
    ScriptAction place = run_check_place(lua, 3, 0);
    Transaction *transaction = run_to_change(lua)->game->transaction;
    Savepoint before = transaction_savepoint(transaction);
    transaction_give(transaction, stack, on_ground(place.space, place.root.position), CAUSE_SCRIPT);
    run_require(lua, before);
    return 0;
}

// --- Words for players. ---

static void apply_notify(Host *host, const ScriptAction *action) {
    if (action->character && action->character->online) {
        players_send(host->players, action->character->slot,
                     &(Message){MESSAGE_NOTICE, .notice = {"game", action->text}});
    }
}

static int player_notify(lua_State *lua) {
    Character *character = run_check_online_player(lua, 1);
    run_stage(lua, (ScriptAction){apply_notify, true, character,
                                  .text = check_sentence(lua, 2, SENTENCE_LENGTH_MAX)});
    return 0;
}

static void apply_announce(Host *host, const ScriptAction *action) {
    players_send_all(host->players,
                     &(Message){MESSAGE_CHAT_HEARD, .chat_heard = {0, action->text}});
}

static int gather_announce(lua_State *lua) {
    const char *text = check_sentence(lua, 1, CHAT_LENGTH_MAX);
    run_charge_for_all(lua, text);
    run_stage(lua, (ScriptAction){apply_announce, true, .text = text});
    return 0;
}

// --- The tables. ---

static const luaL_Reg FUNCTIONS[] = {{"refuse", gather_refuse},
                                     {"time", gather_time},
                                     {"clock", gather_clock},
                                     {"player", gather_player},
                                     {"players", gather_players},
                                     {"isIn", gather_is_in},
                                     {"spawn", gather_spawn},
                                     {"despawn", gather_despawn},
                                     {"drop", gather_drop},
                                     {"announce", gather_announce},
                                     {NULL, NULL}};

static const luaL_Reg METHODS[] = {{"isOnline", player_is_online}, {"role", player_role},
                                   {"exchange", player_exchange},  {"count", player_count},
                                   {"level", player_level},        {"xp", player_xp},
                                   {"addXp", player_add_xp},       {"grant", player_grant},
                                   {"position", player_position},  {"teleport", player_teleport},
                                   {"transfer", player_transfer},  {"isIn", player_is_in},
                                   {"notify", player_notify},      {NULL, NULL}};

void api_open(lua_State *lua) {
    static const luaL_Reg METAMETHODS[] = {
        {"__eq", player_equals}, {"__tostring", player_to_string}, {NULL, NULL}};
    lua_register(lua, "print", print);
    lua_register(lua, "pcall", pcall);
    lua_register(lua, "xpcall", xpcall);
    luaL_setfuncs(lua, FUNCTIONS, 0);
    luaL_setfuncs(lua, STORAGE_FUNCTIONS, 0);
    luaL_setfuncs(lua, SHARING_FUNCTIONS, 0);

    run_push_player_type(lua);
    luaL_setfuncs(lua, METAMETHODS, 0);
    lua_newtable(lua);
    luaL_setfuncs(lua, METHODS, 0);
    luaL_setfuncs(lua, STORAGE_METHODS, 0);
    luaL_setfuncs(lua, SHARING_METHODS, 0);
    // getmetatable shows only the methods, so that no script can give players a __gc.
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -3, "__metatable");
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);
}
