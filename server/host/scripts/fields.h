// A message's fields as a Lua table, under the names and in the units of `gatherbot repl`, but with
// positions as {x, y, z} and angles in degrees, as everywhere in scripts.
#pragma once

#include "server/game/catalog.h"
#include "server/lua/sandbox.h"

void fields_push(lua_State *lua, const Catalog *catalog, const Message *message);

// Fills a message, whose type is set, from the table at `index`. What that leaves out is zero. Its
// strings are kept in a table that this pushes.
void fields_read(lua_State *lua, int index, const Catalog *catalog, Message *message);
