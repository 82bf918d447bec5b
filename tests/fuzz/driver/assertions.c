// Targets use the simulation, whose assertions report to a Check runner. There is none under
// libFuzzer, so these stand in for the library, and a failed assertion is a finding.
#include "tests/fuzz/fuzz.h"

#include <check.h>
#include <stdio.h>

void _mark_point(const char *file, int line) {
    (void)file;
    (void)line;
}

void _ck_assert_failed(const char *file, int line, const char *expr, const char *msg, ...) {
    if (msg) {
        va_list arguments;
        va_start(arguments, msg);
        vfprintf(stderr, msg, arguments);
        va_end(arguments);
        fputc('\n', stderr);
    }
    fuzz_fail(file, line, expr);
}
