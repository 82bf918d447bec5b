// What the process does for the host's console commands.
#pragma once

#include "server/os/server_state.h"

Services host_services_of(Server *server);
