// The inside of a Console, for its commands.
#pragma once

#include "server/host/console/command.h"
#include "server/host/console/countdown.h"
#include "server/host/settings/overrides.h"

struct Console {
    Overrides overrides;
    Countdown countdown;
    Forwarder forwarder;
    ARRAY(Call *) calls; // that have not been answered, oldest first
};
