// `gatherctl top`: the server's figures every second, while commands can still be typed.
#pragma once

#include "gatherctl/remote.h"

typedef struct {
    double seconds;   // after which it ends; 0 for no limit
    bool plain;       // a line a second, even on a terminal
    const char *note; // a line to keep under the title of the panel; may be NULL
} TopOptions;

// It also ends when the server does. Returns false if there was none to begin with.
bool top_run(Remote *remote, TopOptions options);
