// The addresses by which players reach a world: HOST:PORT, and the URL of its WebSocket.
#pragma once

#include "base/common.h"

// For GameServer:sAddress and Web:sAddress, either of which may be empty.
bool world_address_is_valid(const char *text);
bool world_web_address_is_valid(const char *text);

// Whether only this machine can reach an address of either kind.
bool world_address_is_local(const char *address);

// Whether `origin` is that of the page which a world serves beside its WebSocket. The other two
// arguments are as for origin_is_own, and matter if that world does not know its host.
bool world_serves_origin(const char *web_address, const char *origin, const char *host_header,
                         bool is_name_checked);
