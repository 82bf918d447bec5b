// Opens every part of a server, runs it, and closes them again.
#pragma once

#include "server/os/inputs.h"
#include "server/os/logger.h"

// Returns whether it started, and stopped with everything saved. Otherwise the log says why.
bool server_run(const Options *options, Logger *logger);
