// Writes the repl's messages to standard output, one JSON object a line. The caller flushes.
#pragma once

#include "gather/gather.h"

// Some events print nothing.
void print_event(const GatherClient *client, const GatherEvent *event);

void print_stats(const GatherClient *client);
void print_input_error(uint64_t line_number, const char *message);
