// `gatherctl ping`: a server's name, release and players, without joining.
#pragma once

#include "gatherctl/remote.h"

// `server` is HOST or HOST:PORT.
Reply ping_run(const char *server, bool json);
