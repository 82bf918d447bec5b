// A client on a WebSocket, as a browser is. libgather itself speaks only UDP.
#pragma once

#include "gather/client.h"

// gather_create, for a `server` of either kind. A URL is ws://HOST:PORT, with /ws if it has no
// path. Looking its hostname up blocks.
GatherResult websocket_or_udp_create(const GatherClientDef *def, GatherClient **client);
