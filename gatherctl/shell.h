// gatherctl with no command: a shell on a terminal, and otherwise a script on standard input.
#pragma once

#include "gatherctl/remote.h"
#include "platform/lines.h"

// The commands on standard input. Its owner frees `input`.
typedef struct {
    Lines input;
    bool all_ok; // no line has failed yet
} ShellScript;

// Returns false if the server could not be reached at first, or if a command of a script failed.
bool shell_run(Remote *remote);

// Whether a person is typing: both ends are a terminal, and this job has it.
bool shell_has_terminal(void);

ShellScript shell_start_script(void);

// Reads standard input once, and runs the lines which that completes. Returns false at its end.
bool shell_run_more(const Remote *remote, ShellScript *script);
