#include "tests/soak/trace.h"

#include "base/text.h"
#include "tests/sim/cluster.h"

#include <check.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static double now_s(const Trace *trace) {
    return (double)trace->sim->network.now_us / US_PER_S;
}

void trace_note(Trace *trace, const char *format, ...) {
    if (!trace->verbose) {
        return;
    }
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(line, sizeof line, format, arguments);
    va_end(arguments);
    const SimCluster *cluster = trace->sim->cluster;
    for (size_t i = 0; i < (cluster ? cluster->count : 1); i++) {
        const Sim *sim = cluster ? cluster->worlds[i] : trace->sim;
        if (sim->log.size > trace->log_shown[i]) {
            printf("%s%s%s", cluster ? sim->session->name : "", cluster ? ": " : "",
                   buffer_text(&sim->log) + trace->log_shown[i]);
            trace->log_shown[i] = sim->log.size;
        }
    }
    printf("%10.4f  %s\n", now_s(trace), line);
    IGNORE_RESULT(fflush(stdout));
}

void trace_fail(Trace *trace, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(line, sizeof line, format, arguments);
    va_end(arguments);
    trace_note(trace, "%s", line);
    ck_abort_msg("seed %" PRIu64 ", at %.3f s: %s. Repeat it with: scripts/soak %s--seed %" PRIu64,
                 trace->seed, now_s(trace), line, trace->sim->cluster ? "--worlds " : "",
                 trace->seed);
    abort();
}
