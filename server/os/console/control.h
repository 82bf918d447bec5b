// The Unix socket in the data folder, which gatherctl talks to (platform/console_socket.h).
#pragma once

#include "server/os/console/port.h"

typedef struct Control Control;

// The caller holds the folder's lock, so a socket that is already there is stale, and is replaced.
Control *control_open(const ConsolePort *port, const char *data_folder, Error *error);

// Removes the socket and ends every connection. Call it before host_destroy, and run the loop once
// more afterwards, which frees it.
void control_close(Control *control);
