// The problems found in content and settings, for `gatherd --check`, the log and /Reload.
#pragma once

#include "base/buffer.h"
#include "base/memory.h"

typedef enum {
    REPORT_ERROR,   // nothing is loaded
    REPORT_WARNING, // something is left out, or guessed
    REPORT_SEVERITY_COUNT
} ReportSeverity;

// Any part may be NULL.
typedef struct {
    const char *file;
    const char *entry;
    const char *field;
} ReportPlace;

// A zeroed one is empty.
typedef struct {
    // Each is one line, "file: entry: field: what is wrong", that is safe on a terminal.
    ARRAY(char *) lines[REPORT_SEVERITY_COUNT];
    size_t counts[REPORT_SEVERITY_COUNT]; // with those past REPORT_PROBLEMS_MAX, which have no line
    // What content_load could read, whether or not it found errors.
    size_t item_count;
    size_t kind_count;
    size_t script_count;
} Report;

void report_free(Report *report);

void report_add(Report *report, ReportSeverity severity, ReportPlace place, const char *format, ...)
    PRINTF_LIKE(4, 5);

// Appends a line for each problem, and one that sums up.
void report_write_text(const Report *report, Buffer *out);

// Appends {"items":N,"resources":N,"errors":["..."],"warnings":["..."]} and a newline.
void report_write_json(const Report *report, Buffer *out);
