#include "server/game/content/report.h"

#include "base/json_print.h"
#include "base/text.h"
#include "server/game/content/content_limits.h"

#include <cjson/cJSON.h>
#include <stdlib.h>

enum {
    LINE_SIZE = 1024
};

static const char *const SEVERITY_NAMES[REPORT_SEVERITY_COUNT] = {"error", "warning"};

void report_free(Report *report) {
    for (ReportSeverity severity = 0; severity < REPORT_SEVERITY_COUNT; severity++) {
        for (size_t i = 0; i < report->lines[severity].count; i++) {
            free(report->lines[severity].items[i]);
        }
        free(report->lines[severity].items);
    }
    *report = (Report){0};
}

void report_add(Report *report, ReportSeverity severity, ReportPlace place, const char *format,
                ...) {
    if (report->counts[severity]++ >= REPORT_PROBLEMS_MAX) {
        return;
    }
    Buffer line = {0};
    const char *parts[] = {place.file, place.entry, place.field};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i] && *parts[i]) {
            buffer_printf(&line, "%s: ", parts[i]);
        }
    }
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);

    char safe[LINE_SIZE];
    text_escape(safe, sizeof safe, buffer_text(&line));
    ARRAY_PUSH(&report->lines[severity], memory_copy_text(safe));
    buffer_free(&line);
}

// The line that stands for the problems past the limit. Returns false if there are none.
static bool describe_unlisted(const Report *report, ReportSeverity severity, char line[LINE_SIZE]) {
    size_t unlisted = report->counts[severity] - report->lines[severity].count;
    text_format(line, LINE_SIZE, "and %zu more; only the first %d are listed", unlisted,
                REPORT_PROBLEMS_MAX);
    return unlisted > 0;
}

static void write_count(Buffer *out, size_t count, const char *noun, const char *after) {
    buffer_printf(out, "%zu %s%s%s", count, noun, count == 1 ? "" : "s", after);
}

static void write_lines(const Report *report, ReportSeverity severity, Buffer *out) {
    for (size_t i = 0; i < report->lines[severity].count; i++) {
        buffer_printf(out, "%s: %s\n", SEVERITY_NAMES[severity], report->lines[severity].items[i]);
    }
    char unlisted[LINE_SIZE];
    if (describe_unlisted(report, severity, unlisted)) {
        buffer_printf(out, "%s: %s\n", SEVERITY_NAMES[severity], unlisted);
    }
}

void report_write_text(const Report *report, Buffer *out) {
    // Errors come last, where a terminal still shows them.
    write_lines(report, REPORT_WARNING, out);
    write_lines(report, REPORT_ERROR, out);
    if (report->script_count > 0) {
        write_count(out, report->script_count, "script", ", ");
    }
    write_count(out, report->item_count, "item", ", ");
    write_count(out, report->kind_count, "kind", " of resource; ");
    write_count(out, report->counts[REPORT_ERROR], "error", ", ");
    write_count(out, report->counts[REPORT_WARNING], "warning", "\n");
}

static void add_lines(const Report *report, ReportSeverity severity, cJSON *list) {
    for (size_t i = 0; i < report->lines[severity].count; i++) {
        cJSON_AddItemToArray(list, cJSON_CreateString(report->lines[severity].items[i]));
    }
    char unlisted[LINE_SIZE];
    if (describe_unlisted(report, severity, unlisted)) {
        cJSON_AddItemToArray(list, cJSON_CreateString(unlisted));
    }
}

void report_write_json(const Report *report, Buffer *out) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "items", (double)report->item_count);
    cJSON_AddNumberToObject(json, "resources", (double)report->kind_count);
    add_lines(report, REPORT_ERROR, cJSON_AddArrayToObject(json, "errors"));
    add_lines(report, REPORT_WARNING, cJSON_AddArrayToObject(json, "warnings"));
    json_print_line(json, out);
}
