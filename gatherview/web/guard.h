// Who may talk to gatherview. Any page that a browser has open can aim requests at loopback, and
// can point a name of its own at it, so a request must name us and must come from our own page.
#pragma once

#include "base/common.h"

// Whether a Host header is "localhost" or a loopback address, or with `open_to_network` any IPv4
// address. Any port will do, since a tunnel may change it.
bool guard_allows_host(const char *host, bool open_to_network);

// `origin` is empty if the request has none.
bool guard_allows_origin(const char *origin, const char *host);
