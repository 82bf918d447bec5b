#include "server/game/content/load/document.h"

#include "base/text.h"
#include "base/text_file.h"
#include "server/game/content/content_limits.h"

#include <string.h>

enum {
    EXCERPT_SIZE = 24
};

static const char SPACE[] = " \t\n";

typedef struct {
    const char *path;
    const char *text;
    Report *report;
} Source;

static void report_at(const Source *source, const char *place, const char *why) {
    size_t line = 1;
    size_t column = 1;
    for (const char *at = source->text; at < place; at++) {
        bool continues_character = ((unsigned char)*at & 0xc0) == 0x80;
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + !continues_character;
    }
    report_add(source->report, REPORT_ERROR, (ReportPlace){.file = source->path},
               "line %zu, column %zu: %s", line, column, why);
}

// The last character before `at` that is not space, or the text's first.
static const char *last_before(const char *text, const char *at) {
    while (at > text && strchr(SPACE, *--at)) {
    }
    return at;
}

// cJSON says only where it stopped. What stands there tells which of the usual slips it was.
static void explain_stop(const Source *source, const char *stop) {
    const char *text = source->text;
    // Where it wanted a name and found no quote, it stops one byte late.
    if (stop > text + 1 && !strchr("\"[{, \t\n0123456789", stop[-1]) &&
        strchr("{,", *last_before(text, stop - 1))) {
        stop--;
    }
    const char *before = last_before(text, stop);
    // Text that was left open runs on to the next quote, and cJSON stops just after that.
    const char *opening = *before == '"' ? memrchr(text, '"', before - text) : NULL;
    Error why;
    if (text[strspn(text, SPACE)] == '\0') {
        report_at(source, text, "the file is empty");
    } else if (opening && memchr(opening, '\n', before - opening)) {
        report_at(source, opening, "this text has no closing quote on its line");
    } else if (*stop == '\0') {
        report_at(source, stop, "the file ends too early; a closing ] or } is missing");
    } else if (*stop == '\\') {
        report_at(source, stop, "a backslash in text is written \\\\");
    } else if (*before == ',' && strchr("]}", *stop)) {
        report_at(source, before, "JSON allows no comma after the last entry");
    } else if (stop[0] == '/' && (stop[1] == '/' || stop[1] == '*')) {
        report_at(source, stop, "JSON has no comments; use a field named \"_comment\"");
    } else if (*stop == '\'' || (unsigned char)*stop > 0x7f) {
        report_at(source, stop, "text in JSON stands between straight double quotes");
    } else if (stop > text && strchr("[{", *stop) && strchr("[:", *before)) {
        error_set(&why, "nested deeper than the limit of %d", CJSON_NESTING_LIMIT);
        report_at(source, stop, why.message);
    } else {
        char excerpt[EXCERPT_SIZE];
        text_copy(excerpt, sizeof excerpt, stop);
        excerpt[strcspn(excerpt, "\n")] = '\0';
        error_set(&why, "not valid JSON at `%s`; check the commas and brackets before it", excerpt);
        report_at(source, stop, why.message);
    }
}

// cJSON would cut the text there, in silence.
static const char *find_zero_character(const char *text) {
    const char *at = strchr(text, '\\');
    while (at && at[1] && strncmp(at, "\\u0000", 6) != 0) {
        at = strchr(at + 2, '\\');
    }
    return at && at[1] ? at : NULL;
}

static cJSON *parse(const Source *source, size_t size) {
    if (text_count_json_values(source->text, size) > CONTENT_VALUES_MAX) {
        report_add(source->report, REPORT_ERROR, (ReportPlace){.file = source->path},
                   "more values than the limit of %d a file", CONTENT_VALUES_MAX);
        return NULL;
    }
    const char *zero = find_zero_character(source->text);
    if (zero) {
        report_at(source, zero, "text cannot hold a zero character");
        return NULL;
    }
    const char *stop = source->text;
    cJSON *json = cJSON_ParseWithOpts(source->text, &stop, true);
    if (!json) {
        explain_stop(source, stop);
    }
    return json;
}

cJSON *document_parse(const FileImage *file, Report *report) {
    ReportPlace place = {.file = file->path};
    if (file->size > CONTENT_FILE_SIZE_MAX) {
        report_add(report, REPORT_ERROR, place, "larger than the limit of %d MiB",
                   CONTENT_FILE_SIZE_MAX >> 20);
        return NULL;
    }
    Buffer text = {0};
    Error error;
    cJSON *json = NULL;
    if (text_file_decode(file->data, file->size, &text, &error)) {
        json = parse(&(Source){file->path, buffer_text(&text), report}, text.size);
    } else {
        report_add(report, REPORT_ERROR, place, "%s", error.message);
    }
    buffer_free(&text);
    return json;
}
