// The part of Lua's standard library that a sandbox has.
//
// Nothing in it reaches a file, a socket or a clock, shows an address or the collector's work, or
// does work that it does not charge for. There are no coroutines: a run cannot wait for anything.
#pragma once

#include "server/lua/sandbox.h"

// It sets no `print`, which is for the sandbox's owner to define.
void library_open(lua_State *lua);

// Seeds math.random, which until then has a fixed seed.
void library_seed(lua_State *lua, uint64_t seed);

// Pushes all the arguments as one string, with spaces between them, and returns that.
const char *library_join_arguments(lua_State *lua);

// What a failed pcall does to the owner's state, besides Lua's: `attempt` is called in place of
// sandbox_try.
typedef bool Attempt(lua_State *lua, int argument_count);
int library_pcall(lua_State *lua, Attempt *attempt);
int library_xpcall(lua_State *lua, Attempt *attempt);
