// Lua's values as JSON, which is how they are stored and sent, and back.
//
// A table whose keys are 1, 2, 3 and so on is an array, and one whose keys are strings is an
// object. An empty one is an array. Anything that would not come back as it went is an error, but
// for a float with no fraction, which comes back as an integer.
#pragma once

#include "server/lua/sandbox.h"

// Pushes the value at `index` as JSON text, and returns that. `what` names it in errors.
const char *values_push_json(lua_State *lua, int index, size_t length_max, const char *what);

// NULL and null become nil.
void values_push(lua_State *lua, const cJSON *json);

// The same from text. What is not JSON, as a value that was stored by hand may be, stays a string.
void values_push_parsed(lua_State *lua, const char *text);
