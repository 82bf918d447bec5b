// Opens every part of a server, runs it, and closes them again.
#pragma once

#include "server/os/log/logger.h"
#include "server/os/options.h"

// Returns whether it started, and stopped with everything saved. Otherwise the log says why.
bool server_run(const Options *options, Logger *logger);
