// What scripts share with clients and with the backend: the game's own messages, voice, shared
// objects, and events for the feed.
#pragma once

#include "server/lua/sandbox.h"

extern const luaL_Reg SHARING_FUNCTIONS[], SHARING_METHODS[];
