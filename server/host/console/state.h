// The inside of a Console, for its commands.
#pragma once

#include "server/host/console/call.h"
#include "server/host/console/countdown.h"
#include "server/host/settings/overrides.h"

struct Console {
    Overrides overrides;
    Countdown countdown;
    ARRAY(Call *) calls; // that have not been answered, oldest first
};

// Passes a change of the settings on to everything that uses them.
void console_apply_settings(Host *host);
