#include "server/host/scripts/sharing.h"

#include "base/text.h"
#include "server/host/scripts/run.h"
#include "server/host/voice.h"
#include "server/journal/feed.h"
#include "server/lua/values.h"

#include <string.h>

#define FEED_PREFIX "game."

// --- The game's own messages. An action's `number` says whether one is reliable. ---

static void apply_send(Host *host, const ScriptAction *action) {
    game_messages_send(&host->game->messages, action->character, action->name, action->text,
                       action->number);
}

static void apply_send_near(Host *host, const ScriptAction *action) {
    game_messages_send_near(&host->game->messages, action->space, action->root.position,
                            action->range_m, action->name, action->text, action->number);
}

// The topic is at `index`, and the data and the options follow. It leaves the options a table.
static void read_message(lua_State *lua, int index, const char *const *options,
                         ScriptAction *action) {
    lua_settop(lua, index + 2);
    if (lua_isnil(lua, index + 2)) {
        lua_newtable(lua);
        lua_replace(lua, index + 2);
    }
    program_check_fields(lua, index + 2, options);
    action->apply = apply_send;
    action->is_message = true;
    action->name = program_check_name(lua, index, ID_LENGTH_MAX);
    action->text = values_push_json(lua, index + 1, JSON_LENGTH_MAX, "a message's data");
    action->number = lua_getfield(lua, index + 2, "reliable") == LUA_TNIL || lua_toboolean(lua, -1);
}

static int player_send(lua_State *lua) {
    static const char *const OPTIONS[] = {"reliable", NULL};
    ScriptAction action = {.character = run_check_online_player(lua, 1)};
    read_message(lua, 2, OPTIONS, &action);
    action.apply = action.character ? action.apply : NULL;
    run_stage(lua, action);
    return 0;
}

static int gather_send(lua_State *lua) {
    static const char *const OPTIONS[] = {"reliable", "near", "range", NULL};
    ScriptAction action = {0};
    read_message(lua, 1, OPTIONS, &action);
    bool has_range = lua_getfield(lua, 3, "range") != LUA_TNIL;
    action.range_m =
        has_range ? lua_tonumber(lua, -1) : run_of(lua)->host->settings->relay.view_range_m;
    if (lua_getfield(lua, 3, "near") != LUA_TNIL || has_range) {
        luaL_argcheck(lua, lua_istable(lua, -1) && action.range_m > 0, 3,
                      "near is a place, and range a number of metres from it");
        ScriptAction place = run_check_place(lua, lua_gettop(lua), 0);
        action.apply = apply_send_near;
        action.space = place.space;
        action.root = place.root;
    }
    run_charge_for_all(lua, action.text);
    run_stage(lua, action);
    return 0;
}

// --- Voice. ---

static void apply_stage(Host *host, const ScriptAction *action) {
    voice_set_stage(host, action->character->player_id, action->is_set);
}

static int player_set_stage(lua_State *lua) {
    Character *character = run_check_player(lua, 1);
    luaL_checktype(lua, 2, LUA_TBOOLEAN);
    run_stage(lua, (ScriptAction){apply_stage, true, character, .is_set = lua_toboolean(lua, 2)});
    return 0;
}

static void apply_party(Host *host, const ScriptAction *action) {
    voice_set_party(host, action->character->player_id, action->name);
}

static int player_set_party(lua_State *lua) {
    Character *character = run_check_player(lua, 1);
    const char *party =
        lua_isnoneornil(lua, 2) ? "" : program_check_name(lua, 2, VOICE_PARTY_LENGTH_MAX);
    luaL_argcheck(lua, voice_party_is_valid(party), 2, "no party can have that name");
    run_stage(lua, (ScriptAction){apply_party, true, character, .name = party});
    return 0;
}

// --- The feed. ---

static void apply_emit(Host *host, const ScriptAction *action) {
    feed_add(&host->journal, host->unix_s, action->name, action->id, cJSON_Parse(action->text));
}

static int gather_emit(lua_State *lua) {
    lua_settop(lua, 3);
    ScriptAction action = {apply_emit,
                           .id = lua_isnil(lua, 3) ? 0 : run_check_player(lua, 3)->player_id};
    action.name =
        lua_pushfstring(lua, FEED_PREFIX "%s",
                        program_check_name(lua, 1, EVENT_TYPE_LENGTH_MAX - strlen(FEED_PREFIX)));
    action.text = values_push_json(lua, 2, EVENT_FIELDS_LENGTH_MAX, "an event's fields");
    if (lua_isnil(lua, 2) || strcmp(action.text, "[]") == 0) {
        action.text = "{}";
    }
    luaL_argexpected(lua, action.text[0] == '{', 2, "a table with names");
    static const char *const OWN[] = {"id", "type", "time", "playerId", "name", "subject"};
    for (size_t i = 0; i < COUNT_OF(OWN) && lua_istable(lua, 2); i++) {
        if (lua_getfield(lua, 2, OWN[i]) != LUA_TNIL) {
            luaL_error(lua, "the feed has a field \"%s\" of its own; use another name", OWN[i]);
        }
    }
    run_stage(lua, action);
    return 0;
}

// --- Shared objects. ---

static ObjectTransform transform_of(const ScriptAction *action) {
    return (ObjectTransform){action->root.position, rotation_from_yaw(action->root.yaw)};
}

static ObjectDef def_of(const ScriptAction *action) {
    ObjectDef def = {.space = action->space,
                     .home = transform_of(action),
                     .can_be_snatched = action->is_set,
                     .return_s = action->number,
                     .origin = OBJECT_BY_SCRIPT};
    text_copy(def.kind, sizeof def.kind, action->name);
    return def;
}

static void apply_spawn_object(Host *host, const ScriptAction *action) {
    ObjectDef def = def_of(action);
    objects_spawn(&host->game->objects, &def, journal_latest(&host->journal));
}

static int gather_spawn_object(lua_State *lua) {
    static const char *const OPTIONS[] = {"canBeSnatched", "returnSeconds", NULL};
    const Objects *objects = &run_of(lua)->game->objects;
    ScriptAction spawn = run_check_place(lua, 2, 0);
    spawn.apply = apply_spawn_object;
    spawn.name = program_check_name(lua, 1, ID_LENGTH_MAX);
    if (!lua_isnoneornil(lua, 3)) {
        program_check_fields(lua, 3, OPTIONS);
        lua_getfield(lua, 3, "canBeSnatched");
        spawn.is_set = lua_toboolean(lua, -1);
        bool returns = lua_getfield(lua, 3, "returnSeconds") != LUA_TNIL;
        lua_Integer seconds = lua_tointeger(lua, -1);
        luaL_argcheck(lua,
                      !returns || (lua_isinteger(lua, -1) && seconds >= 0 && seconds <= INT32_MAX),
                      3, "returnSeconds is a whole number");
        spawn.number = (uint32_t)seconds;
    }
    const ScriptAction *previous = run_staged(lua, apply_spawn_object, NULL, 0);
    spawn.id = (previous ? previous->id : objects->last_id) + 1;
    ObjectDef def = def_of(&spawn);
    Error error;
    if (!objects_can_spawn(objects, &def, spawn.id - objects->last_id - 1, &error)) {
        return luaL_error(lua, "%s", error.message);
    }
    run_stage(lua, spawn);
    lua_pushinteger(lua, spawn.id);
    return 1;
}

// It may be one that this run has spawned.
static ObjectDef check_object(lua_State *lua, uint32_t id) {
    const Object *object = objects_find(&run_of(lua)->game->objects, id);
    const ScriptAction *spawn = run_staged(lua, apply_spawn_object, NULL, id);
    luaL_argcheck(lua, object || spawn, 1, "there is no such object");
    return object ? object->def : def_of(spawn);
}

static void apply_place_object(Host *host, const ScriptAction *action) {
    objects_place(&host->game->objects, action->id, action->space, transform_of(action));
}

static int gather_place_object(lua_State *lua) {
    uint32_t id = run_check_serial(lua, 1);
    ScriptAction place = run_check_place(lua, 2, check_object(lua, id).space);
    place.apply = apply_place_object;
    place.id = id;
    run_stage(lua, place);
    return 0;
}

static void apply_remove_object(Host *host, const ScriptAction *action) {
    objects_remove(&host->game->objects, action->id);
}

static int gather_remove_object(lua_State *lua) {
    uint32_t id = run_check_serial(lua, 1);
    luaL_argcheck(lua, check_object(lua, id).origin == OBJECT_BY_SCRIPT, 1,
                  "no script spawned that object");
    run_stage(lua, (ScriptAction){apply_remove_object, .id = id});
    return 0;
}

static int gather_objects(lua_State *lua) {
    const EntityList *all = &run_of(lua)->game->objects.all;
    const char *kind = luaL_optstring(lua, 1, NULL);
    sandbox_charge(lua, all->count);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const Object *object = (const Object *)all->items[i];
        if (kind && strcmp(kind, object->def.kind) != 0) {
            continue;
        }
        lua_createtable(lua, 0, 4);
        lua_pushinteger(lua, object->entity.id);
        lua_setfield(lua, -2, "objectId");
        lua_pushstring(lua, object->def.kind);
        lua_setfield(lua, -2, "kind");
        run_push_place(lua, object->entity.space, object->transform.position);
        lua_setfield(lua, -2, "position");
        run_push_player(lua, object->owner ? object->owner->player_id : 0);
        lua_setfield(lua, -2, "owner");
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

const luaL_Reg SHARING_FUNCTIONS[] = {{"send", gather_send},
                                      {"emit", gather_emit},
                                      {"spawnObject", gather_spawn_object},
                                      {"placeObject", gather_place_object},
                                      {"removeObject", gather_remove_object},
                                      {"objects", gather_objects},
                                      {NULL, NULL}};

const luaL_Reg SHARING_METHODS[] = {{"send", player_send},
                                    {"setStage", player_set_stage},
                                    {"setParty", player_set_party},
                                    {NULL, NULL}};
