// A ClientLink on real sockets: an ENet host with one peer, and the lane beside it.
#pragma once

#include "libgather/unstable.h"

// It reads `server` and `flags`. Release the link with its own `destroy`.
GatherResult udp_link_create(const GatherClientDef *def, ClientLink *link);
