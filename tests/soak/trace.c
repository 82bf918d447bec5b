#include "tests/soak/trace.h"

#include "base/text.h"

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
    printf("%s%10.4f  %s\n", buffer_text(&trace->sim->log) + trace->log_shown, now_s(trace), line);
    IGNORE_RESULT(fflush(stdout));
    trace->log_shown = trace->sim->log.size;
}

void trace_fail(Trace *trace, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(line, sizeof line, format, arguments);
    va_end(arguments);
    trace_note(trace, "%s", line);
    ck_abort_msg("seed %" PRIu64 ", at %.3f s: %s. Repeat it with: scripts/soak --seed %" PRIu64,
                 trace->seed, now_s(trace), line, trace->seed);
    abort();
}
