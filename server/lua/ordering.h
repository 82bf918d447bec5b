// Order that is the same in every run.
//
// Lua seeds its hashes from the clock and from addresses, so its `pairs` and `next` go through a
// table differently each time. Its `table.sort` draws pivots from the clock, and is quadratic at
// worst. Here keys come in order: numbers, strings, booleans, and then tables and functions by age.
// And sorting is a stable merge.
#pragma once

#include "server/lua/sandbox.h"

int ordering_pairs(lua_State *lua);
int ordering_next(lua_State *lua);
int ordering_sort(lua_State *lua);

// Pushes a list of the table's keys, in order, and returns how many there are.
lua_Integer ordering_push_keys(lua_State *lua, int table);
