// `gatherctl ping`: a server's name, release and players, without joining.
#pragma once

#include "client/ctl/reply.h"

// `server` is HOST or HOST:PORT.
Reply ping_run(const char *server, bool json);
