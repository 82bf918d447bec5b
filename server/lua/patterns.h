// Lua's patterns, with a matcher that charges for each thing that it tries.
//
// Lua's own backtracks inside one C call, where no hook can stop it: ("a"):rep(40):find(("a*")
// :rep(40) .. "b") would run for years. This one gives the same results and the same errors.
#pragma once

#include "server/lua/sandbox.h"

// Sets find, match, gmatch and gsub in the table on top of the stack.
void patterns_open(lua_State *lua);
