// What a handler can ask of the world and do to it: the functions of `gather`, and the methods of a
// player. config/template/types/gather.lua describes each, and run.h says how to add one.
#pragma once

#include "server/host/scripts/run.h"

// For program_load.
void api_open(lua_State *lua);

// Whether a place is in the region, or within `margin_m` of it.
bool api_region_contains(const ScriptRun *run, const Region *region, uint32_t space,
                         Position position, double margin_m);
