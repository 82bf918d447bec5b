// What the log says as the server starts.
#pragma once

#include "server/game/content/report.h"
#include "server/os/server_state.h"

// The first PROBLEMS_LOGGED problems of one severity, and how many more there are.
void start_log_problems(const Log *log, const Report *report, ReportSeverity severity);

// What it serves, what is doubtful about that, and where it listens.
void start_log_announce(const Server *server, const Report *report);
