// gatherctl with no command: a shell on a terminal, and otherwise a script on standard input.
#pragma once

#include "client/ctl/remote.h"

// Returns false if the server could not be reached at first, or if a command of a script failed.
bool shell_run(Remote *remote);

// Whether a person is typing: both ends are a terminal, and this job has it.
bool shell_has_terminal(void);

// Runs the next line of standard input, unless it is blank or a # comment, and clears `all_ok` if
// it fails. Returns false at the end of the input.
bool shell_run_next_line(const Remote *remote, bool *all_ok);
