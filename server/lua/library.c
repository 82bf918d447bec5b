#include "server/lua/library.h"

#include "server/lua/ordering.h"
#include "server/lua/patterns.h"

#include <lua5.4/lualib.h>
#include <string.h>

#define SEED_KEY "randomseed" // in the registry

// --- Text for values. ---

// As luaL_tolstring, but with no address in it.
static void push_text(lua_State *lua, int index) {
    if (!lua_istable(lua, index) && !lua_isfunction(lua, index)) {
        luaL_tolstring(lua, index, NULL);
    } else if (!luaL_callmeta(lua, index, "__tostring")) {
        lua_pushfstring(lua, "%s: %I", luaL_typename(lua, index),
                        (lua_Integer)sandbox_identity(lua, index));
    } else if (!lua_isstring(lua, -1)) {
        luaL_error(lua, "'__tostring' must return a string");
    }
}

static int to_string(lua_State *lua) {
    luaL_checkany(lua, 1);
    push_text(lua, 1);
    return 1;
}

const char *library_join_arguments(lua_State *lua) {
    int count = lua_gettop(lua);
    luaL_Buffer out;
    luaL_buffinit(lua, &out);
    for (int i = 1; i <= count; i++) {
        sandbox_charge(lua, 1);
        luaL_addstring(&out, i > 1 ? " " : "");
        push_text(lua, i);
        luaL_addvalue(&out);
    }
    luaL_pushresult(&out);
    return lua_tostring(lua, -1);
}

// --- Catching errors. ---

int library_pcall(lua_State *lua, Attempt *attempt) {
    luaL_checkany(lua, 1);
    bool ok = attempt(lua, lua_gettop(lua) - 1);
    luaL_checkstack(lua, 1, NULL);
    lua_pushboolean(lua, ok);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

// Lua's own calls the handler where the error was raised, which may be inside the hook. No hook
// would then count the handler's instructions.
int library_xpcall(lua_State *lua, Attempt *attempt) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_insert(lua, 1);
    lua_remove(lua, 3);
    bool ok = attempt(lua, lua_gettop(lua) - 2);
    luaL_checkstack(lua, 2, NULL);
    if (ok) {
        lua_remove(lua, 1);
    } else {
        attempt(lua, 1);
    }
    lua_pushboolean(lua, ok);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

static int plain_pcall(lua_State *lua) {
    return library_pcall(lua, sandbox_try);
}

static int plain_xpcall(lua_State *lua) {
    return library_xpcall(lua, sandbox_try);
}

// --- Guards. Each checks the arguments of one of Lua's own functions, and charges for its work.

static void charge_range(lua_State *lua, lua_Integer first, lua_Integer last) {
    if (first <= last) {
        sandbox_charge(lua, (uint64_t)last - (uint64_t)first);
    }
}

// A __len could give us one length, and the function another.
static lua_Integer list_length(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argcheck(lua, luaL_getmetafield(lua, 1, "__len") == LUA_TNIL, 1, "it has a __len");
    return (lua_Integer)lua_rawlen(lua, 1);
}

static void guard_text(lua_State *lua) {
    sandbox_charge(lua, lua_isstring(lua, 1) ? lua_rawlen(lua, 1) / SANDBOX_BYTES_PER_STEP : 0);
}

static void guard_rep(lua_State *lua) {
    size_t size;
    size_t separator_size;
    luaL_checklstring(lua, 1, &size);
    luaL_optlstring(lua, 3, "", &separator_size);
    lua_Integer count = luaL_checkinteger(lua, 2);
    if (count > 0) {
        sandbox_charge(lua, (uint64_t)count / 2);
        sandbox_charge(lua, (uint64_t)count * (size + separator_size) / SANDBOX_BYTES_PER_STEP);
    }
}

static void guard_format(lua_State *lua) {
    size_t size;
    const char *format = luaL_checklstring(lua, 1, &size);
    sandbox_charge(lua, size / 2);
    for (size_t i = 0; i < size; i++) {
        if (format[i] == '%') {
            i += 1 + strspn(format + i + 1, "-+ #0123456789.");
            luaL_argcheck(lua, format[i] != 'p', 1, "%p would differ from run to run");
        }
    }
    for (int i = 2; i <= lua_gettop(lua); i++) {
        if (lua_istable(lua, i) || lua_isfunction(lua, i)) {
            push_text(lua, i);
            lua_replace(lua, i);
        }
        sandbox_charge(lua, SANDBOX_BYTES_PER_STEP + lua_rawlen(lua, i) / SANDBOX_BYTES_PER_STEP);
    }
}

static void guard_insert(lua_State *lua) {
    lua_Integer length = list_length(lua);
    charge_range(lua, lua_gettop(lua) > 2 ? luaL_checkinteger(lua, 2) : length, length);
}

static void guard_remove(lua_State *lua) {
    lua_Integer length = list_length(lua);
    charge_range(lua, luaL_optinteger(lua, 2, length), length);
}

static void guard_move(lua_State *lua) {
    charge_range(lua, luaL_checkinteger(lua, 2), luaL_checkinteger(lua, 3));
}

static void guard_unpack(lua_State *lua) {
    lua_Integer length = list_length(lua);
    charge_range(lua, luaL_optinteger(lua, 2, 1), luaL_optinteger(lua, 3, length));
}

static void guard_concat(lua_State *lua) {
    lua_Integer length = list_length(lua);
    lua_Integer last = luaL_optinteger(lua, 4, length);
    size_t separator_size;
    luaL_optlstring(lua, 2, "", &separator_size);
    for (lua_Integer i = luaL_optinteger(lua, 3, 1); i < last; i++) {
        size_t size = lua_geti(lua, 1, i) == LUA_TSTRING ? lua_rawlen(lua, -1) : 0;
        bool is_text = lua_isstring(lua, -1);
        lua_pop(lua, 1);
        if (!is_text) {
            return; // concat will say so
        }
        sandbox_charge(lua, 4 + (size + separator_size) / SANDBOX_BYTES_PER_STEP);
    }
}

// A finalizer runs with hooks off, and a weak table shows when the collector ran.
static void guard_setmetatable(lua_State *lua) {
    static const char *const FIELDS[] = {"__gc", "__mode"};
    for (size_t i = 0; i < COUNT_OF(FIELDS) && lua_istable(lua, 2); i++) {
        lua_pushstring(lua, FIELDS[i]);
        if (lua_rawget(lua, 2) != LUA_TNIL) {
            luaL_error(lua, "scripts cannot use %s", FIELDS[i]);
        }
        lua_pop(lua, 1);
    }
}

// --- What there is. ---

typedef struct {
    const char *name;
    void (*guard)(lua_State *lua);
} Guarded;

// Its upvalues are the Guarded, and Lua's function. Calling that in our own frame keeps the names
// and the lines in its errors.
static int call_guarded(lua_State *lua) {
    const Guarded *guarded = lua_touserdata(lua, lua_upvalueindex(1));
    if (guarded->guard) {
        guarded->guard(lua);
    }
    int result_count = lua_tocfunction(lua, lua_upvalueindex(2))(lua);
    sandbox_charge(lua, (uint64_t)result_count);
    return result_count;
}

typedef struct {
    const char *name;
    lua_CFunction open;
    const char *kept; // as they are, with a space after each: their work is small, or is memory
    Guarded guarded[6];
} Library;

static const Library LIBRARIES[] = {
    {LUA_GNAME,
     luaopen_base,
     "_VERSION assert error getmetatable ipairs rawequal rawget rawlen rawset select type ",
     {{"setmetatable", guard_setmetatable}, {"tonumber", guard_text}}},
    {LUA_STRLIBNAME,
     luaopen_string,
     "char len lower reverse sub upper ",
     {{"byte", NULL}, {"format", guard_format}, {"rep", guard_rep}}},
    {LUA_TABLIBNAME,
     luaopen_table,
     "pack ",
     {{"concat", guard_concat},
      {"insert", guard_insert},
      {"move", guard_move},
      {"remove", guard_remove},
      {"unpack", guard_unpack}}},
    {LUA_MATHLIBNAME,
     luaopen_math,
     "abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf "
     "pi rad random sin sqrt tan tointeger type ult ",
     {{NULL, NULL}}},
    {LUA_UTF8LIBNAME,
     luaopen_utf8,
     "char charpattern codes ",
     {{"codepoint", NULL}, {"len", guard_text}, {"offset", guard_text}}},
};

// Pushes a table with what scripts may have of a library. Listing that means that nothing new in a
// later Lua can slip in.
static void push_library(lua_State *lua, const Library *library) {
    lua_pushcfunction(lua, library->open);
    lua_call(lua, 0, 1);
    if (library->open == luaopen_math) {
        lua_getfield(lua, -1, "randomseed");
        lua_setfield(lua, LUA_REGISTRYINDEX, SEED_KEY);
    }
    lua_newtable(lua);
    for (const char *name = library->kept; *name; name = strchr(name, ' ') + 1) {
        lua_pushlstring(lua, name, strcspn(name, " "));
        lua_pushvalue(lua, -1);
        lua_rawget(lua, -4);
        lua_rawset(lua, -3);
    }
    for (const Guarded *guarded = library->guarded; guarded->name; guarded++) {
        lua_pushlightuserdata(lua, (void *)guarded);
        lua_getfield(lua, -3, guarded->name);
        lua_pushcclosure(lua, call_guarded, 2);
        lua_setfield(lua, -2, guarded->name);
    }
    lua_remove(lua, -2);
}

void library_seed(lua_State *lua, uint64_t seed) {
    lua_getfield(lua, LUA_REGISTRYINDEX, SEED_KEY);
    lua_pushinteger(lua, (lua_Integer)seed);
    lua_call(lua, 1, 0);
}

void library_open(lua_State *lua) {
    static const luaL_Reg OWN[] = {{"next", ordering_next},  {"pairs", ordering_pairs},
                                   {"tostring", to_string},  {"pcall", plain_pcall},
                                   {"xpcall", plain_xpcall}, {NULL, NULL}};
    int top = lua_gettop(lua);
    push_library(lua, &LIBRARIES[0]);
    int globals = lua_gettop(lua);
    luaL_setfuncs(lua, OWN, 0);
    for (size_t i = 1; i < COUNT_OF(LIBRARIES); i++) {
        push_library(lua, &LIBRARIES[i]);
        lua_setfield(lua, globals, LIBRARIES[i].name);
    }
    lua_pushvalue(lua, globals);
    lua_setfield(lua, globals, LUA_GNAME);
    lua_pushvalue(lua, globals);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);

    lua_getfield(lua, globals, LUA_TABLIBNAME);
    lua_pushcfunction(lua, ordering_sort);
    lua_setfield(lua, -2, "sort");

    // Strings' methods would otherwise still be Lua's whole library.
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_getfield(lua, globals, LUA_STRLIBNAME);
    patterns_open(lua);
    lua_setfield(lua, -2, "__index");
    lua_settop(lua, top);
    library_seed(lua, 0);
}
