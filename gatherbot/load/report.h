// Prints the results of a load test on standard output.
#pragma once

#include "gatherbot/load/types.h"

void report_print_json(const Swarm *swarm);
void report_print_text(const Swarm *swarm);
