// Commands from standard input, answered on standard output.
//
// A thread of its own does the reading and writing, so neither can hold up the loop, whatever they
// are connected to. The end of the input ends the thread and nothing else.
#pragma once

#include "server/os/console/port.h"

typedef struct Terminal Terminal;

// Descriptors 0 and 1 must be open, if only on /dev/null, and SIGPIPE ignored.
Terminal *terminal_open(const ConsolePort *port);

// Call it before host_destroy, and run the loop once more afterwards, which frees it.
void terminal_close(Terminal *terminal);
