#include "server/lua/ordering.h"

#include <string.h>

enum {
    STEPS_PER_COMPARISON = 4
};

// Whether the value at `a` comes before that at `b`. Both indices are absolute.
typedef bool Precedes(lua_State *lua, int a, int b);

static int rank_of(int type) {
    return type == LUA_TNUMBER ? 0 : type == LUA_TSTRING ? 1 : type == LUA_TBOOLEAN ? 2 : 3;
}

static bool key_precedes(lua_State *lua, int a, int b) {
    int type = lua_type(lua, a);
    if (rank_of(type) != rank_of(lua_type(lua, b))) {
        return rank_of(type) < rank_of(lua_type(lua, b));
    }
    if (type == LUA_TSTRING) {
        size_t a_size;
        size_t b_size;
        const char *a_text = lua_tolstring(lua, a, &a_size);
        const char *b_text = lua_tolstring(lua, b, &b_size);
        sandbox_charge(lua, MIN_OF(a_size, b_size) / SANDBOX_BYTES_PER_STEP);
        int order = memcmp(a_text, b_text, MIN_OF(a_size, b_size));
        return order < 0 || (order == 0 && a_size < b_size);
    }
    if (type == LUA_TNUMBER) {
        return lua_compare(lua, a, b, LUA_OPLT);
    }
    if (type == LUA_TBOOLEAN) {
        return lua_toboolean(lua, a) < lua_toboolean(lua, b);
    }
    uint64_t a_identity = sandbox_identity(lua, a);
    uint64_t b_identity = sandbox_identity(lua, b);
    return a_identity != b_identity
               ? a_identity < b_identity
               : (uintptr_t)lua_topointer(lua, a) < (uintptr_t)lua_topointer(lua, b);
}

// Merges the runs that start at `first` and at `middle`, from the list at `from` into that at `to`.
static void merge(lua_State *lua, int from, int to, lua_Integer first, lua_Integer middle,
                  lua_Integer end, Precedes *precedes) {
    int top = lua_gettop(lua);
    lua_Integer left = first;
    lua_Integer right = middle;
    for (lua_Integer at = first; at < end; at++) {
        lua_rawgeti(lua, from, left);
        lua_rawgeti(lua, from, right);
        bool takes_right = left == middle || (right < end && precedes(lua, top + 2, top + 1));
        lua_settop(lua, takes_right ? top + 2 : top + 1);
        lua_rawseti(lua, to, at);
        lua_settop(lua, top);
        ++*(takes_right ? &right : &left);
    }
}

// Replaces the list on top of the stack with a sorted one. The charge depends on the count alone,
// and not on the order that the list came in.
static void sort_list(lua_State *lua, lua_Integer count, Precedes *precedes) {
    int from = lua_gettop(lua);
    lua_createtable(lua, count > 1 ? (int)count : 0, 0);
    for (lua_Integer width = 1; width < count; width *= 2) {
        sandbox_charge(lua, (uint64_t)count * STEPS_PER_COMPARISON);
        for (lua_Integer first = 1; first <= count; first += 2 * width) {
            merge(lua, from, from + 1, first, MIN_OF(first + width, count + 1),
                  MIN_OF(first + 2 * width, count + 1), precedes);
        }
        lua_insert(lua, from);
    }
    lua_pop(lua, 1);
}

lua_Integer ordering_push_keys(lua_State *lua, int table) {
    table = lua_absindex(lua, table);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, table);) {
        sandbox_charge(lua, STEPS_PER_COMPARISON);
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, -3, ++count);
    }
    sort_list(lua, count, key_precedes);
    return count;
}

// Its upvalues are the table, its keys, and how many of those are done.
static int next_pair(lua_State *lua) {
    for (lua_Integer done = lua_tointeger(lua, lua_upvalueindex(3));
         lua_rawgeti(lua, lua_upvalueindex(2), ++done) != LUA_TNIL; lua_pop(lua, 2)) {
        lua_pushinteger(lua, done);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) { // else the loop has removed it
            return 2;
        }
    }
    return 1;
}

int ordering_pairs(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_insert(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    ordering_push_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_pair, 3);
    return 1;
}

int ordering_next(lua_State *lua) {
    const int table = 1;
    const int after = 2;
    const int best = 3;
    const int key = 4;
    luaL_checktype(lua, table, LUA_TTABLE);
    lua_settop(lua, after);
    lua_settop(lua, key);
    while (lua_next(lua, table)) {
        lua_pop(lua, 1);
        sandbox_charge(lua, STEPS_PER_COMPARISON);
        if ((lua_isnil(lua, after) || key_precedes(lua, after, key)) &&
            (lua_isnil(lua, best) || key_precedes(lua, key, best))) {
            lua_copy(lua, key, best);
        }
    }
    if (lua_isnil(lua, best)) {
        return 1;
    }
    lua_pushvalue(lua, best);
    lua_rawget(lua, table);
    return 2;
}

// The script's comparison, if it gave one, is the second argument.
static bool value_precedes(lua_State *lua, int a, int b) {
    if (lua_isnil(lua, 2)) {
        bool are_strings = lua_type(lua, a) == LUA_TSTRING && lua_type(lua, b) == LUA_TSTRING;
        return are_strings ? key_precedes(lua, a, b) : lua_compare(lua, a, b, LUA_OPLT);
    }
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, a);
    lua_pushvalue(lua, b);
    lua_call(lua, 2, 1);
    return lua_toboolean(lua, -1);
}

int ordering_sort(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argexpected(lua, lua_isnoneornil(lua, 2) || lua_isfunction(lua, 2), 2, "function");
    lua_settop(lua, 2);
    lua_Integer length = luaL_len(lua, 1);
    lua_Integer count = MAX_OF(length, 0);
    sandbox_charge(lua, (uint64_t)count);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(lua, 1, i);
        lua_rawseti(lua, 3, i);
    }
    sort_list(lua, count, value_precedes);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, 3, i);
        lua_seti(lua, 1, i);
    }
    return 0;
}
