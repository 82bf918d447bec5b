// A message's fields as a Lua table, under the names and in the units of `gatherbot repl`, but with
// positions as {x, y, z} and angles in degrees, as everywhere in scripts.
#pragma once

#include "server/game/catalog.h"
#include "server/lua/sandbox.h"

void fields_push(lua_State *lua, const Catalog *catalog, const Message *message);

// Fills a message, whose type is set, from the table at `index`. What that leaves out stays as it
// is, and a field that the message lacks is an error. Its strings are kept in a table that this
// pushes.
void fields_read(lua_State *lua, int index, const Catalog *catalog, Message *message);

// The catalog's number of the id at `index`. Raises an error if the content lacks it.
uint32_t fields_check_number(lua_State *lua, int index, const Catalog *catalog, ContentTable table);
