#include "server/game/content/load/document.h"

#include "base/text.h"
#include "base/text_file.h"
#include "server/game/content/content_limits.h"

#include <string.h>

enum {
    EXCERPT_SIZE = 24
};

typedef struct {
    const char *at; // NULL if there is none
    Error why;
} Flaw;

static const char *flag(Flaw *flaw, const char *at, const char *why) {
    flaw->at = at;
    error_set(&flaw->why, "%s", why);
    return at;
}

// Returns the closing quote.
static const char *scan_string(const char *opening, Flaw *flaw) {
    const char *at = opening + 1;
    for (; *at != '"'; at++) {
        if (*at == '\0' || *at == '\n') {
            return flag(flaw, opening, "this text has no closing quote on its line");
        }
        if (*at != '\\') {
            continue;
        }
        if (strncmp(at, "\\u0000", 6) == 0) {
            return flag(flaw, at, "text cannot hold a zero character");
        }
        if (at[1] == '\0' || !strchr("\"\\/bfnrtu", at[1])) {
            return flag(flaw, at, "a backslash in text is written \\\\");
        }
        at++;
    }
    return at;
}

// Finds what cJSON would accept, explain badly or spend too much on. Returns how many bytes come
// before the token that has the flaw.
static size_t scan(const char *text, Flaw *flaw) {
    int depth = 0;
    size_t values = 0;
    const char *token = text;
    for (const char *at = text; !flaw->at && *at; at++) {
        token = at;
        if (*at == '"') {
            at = scan_string(at, flaw);
        } else if (*at == '[' || *at == '{') {
            depth++;
            values++;
        } else if (*at == ']' || *at == '}') {
            depth--;
        } else if (*at == ',') {
            char next = at[1 + strspn(at + 1, " \t\n")];
            if (next == ']' || next == '}') {
                flag(flaw, at, "JSON allows no comma after the last entry");
            }
            values++;
        } else if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
            flag(flaw, at, "JSON has no comments; use a field named \"_comment\"");
        } else if (*at == '\'' || (unsigned char)*at > 0x7f) {
            flag(flaw, at, "text in JSON stands between straight double quotes");
        }
        if (depth > CONTENT_DEPTH_MAX) {
            flaw->at = at;
            error_set(&flaw->why, "nested deeper than the limit of %d", CONTENT_DEPTH_MAX);
        } else if (values > CONTENT_VALUES_MAX) {
            flaw->at = at;
            error_set(&flaw->why, "more values than the limit of %d a file", CONTENT_VALUES_MAX);
        }
    }
    return (size_t)(token - text);
}

static void explain_stop(const char *text, const char *stop, Flaw *flaw) {
    if (text[strspn(text, " \t\n")] == '\0') {
        flag(flaw, text, "the file is empty");
    } else if (*stop == '\0') {
        flag(flaw, stop, "the file ends too early; a closing ] or } is missing");
    } else {
        char excerpt[EXCERPT_SIZE];
        text_copy(excerpt, sizeof excerpt, stop);
        excerpt[strcspn(excerpt, "\n")] = '\0';
        flaw->at = stop;
        error_set(&flaw->why, "not valid JSON at `%s`; check the commas and brackets before it",
                  excerpt);
    }
}

static void report_flaw(const char *path, const char *text, const Flaw *flaw, Report *report) {
    size_t line = 1;
    size_t column = 1;
    for (const char *at = text; at < flaw->at; at++) {
        bool continues_character = ((unsigned char)*at & 0xc0) == 0x80;
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + !continues_character;
    }
    report_add(report, REPORT_ERROR, (ReportPlace){.file = path}, "line %zu, column %zu: %s", line,
               column, flaw->why.message);
}

static cJSON *parse(const char *path, const char *text, Report *report) {
    Flaw flaw = {0};
    size_t sound_size = scan(text, &flaw);
    // What comes before a flaw is still parsed, since an earlier mistake may be its cause.
    size_t size = flaw.at ? sound_size : strlen(text) + 1;
    const char *stop = text;
    cJSON *json = cJSON_ParseWithLengthOpts(text, size, &stop, !flaw.at);
    if (!json && (!flaw.at || stop + 1 < text + size)) {
        explain_stop(text, stop, &flaw);
    }
    if (flaw.at) {
        report_flaw(path, text, &flaw, report);
        cJSON_Delete(json);
        return NULL;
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
        json = parse(file->path, buffer_text(&text), report);
    } else {
        report_add(report, REPORT_ERROR, place, "%s", error.message);
    }
    buffer_free(&text);
    return json;
}
