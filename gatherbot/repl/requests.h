// Turns a line of JSON into what it asks for, and sends that, valid or not.
#pragma once

#include "base/error.h"
#include "gatherbot/repl/script.h"

// Returns false for a line that is no request. A blank one does nothing.
bool requests_run(Script *script, const char *line, Error *error);
