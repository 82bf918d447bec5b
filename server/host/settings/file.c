// The settings file: inih splits the lines, and this gives them their meaning.

#include "base/encoding.h"
#include "base/memory.h"
#include "base/text.h"
#include "server/host/settings/value.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROBLEMS_MAX = 100 // past this it is no settings file, and reading stops
};

static const char BLANKS[] = " \t\v\f";
static const char NO_BREAK_SPACE[] = "\xc2\xa0";

typedef struct {
    Settings *settings;
    const char *path;
    const Log *problems;
    const char *unread;
    unsigned line;
    bool line_needs_entry; // it is no comment, heading or blank, and inih has made nothing of it
    unsigned set_on_line[SETTING_COUNT];
    unsigned problem_count;
    bool failed;
} Reader;

static void report(Reader *reader, LogLevel level, const char *problem) {
    log_line(reader->problems, level, "%s:%u: %s", reader->path, reader->line, problem);
    reader->problem_count++;
    reader->failed |= level == LOG_LEVEL_ERROR;
}

// inih neither numbers lines nor reports any bad one but the first, so the reader does both. No
// message repeats such a line, which may hold the password.
static char *next_line(char *out, int out_size, void *context) {
    Reader *reader = context;
    if (reader->line_needs_entry) {
        report(reader, LOG_LEVEL_ERROR, "expected `key = value`, `[Section]` or a `#` comment");
    }
    if (reader->problem_count >= PROBLEMS_MAX) {
        report(reader, LOG_LEVEL_ERROR, "too many problems; the rest is not read");
        return NULL;
    }
    if (*reader->unread == '\0') {
        return NULL;
    }
    size_t length = strcspn(reader->unread, "\n");
    size_t copied = MIN_OF(length, (size_t)out_size - 1);
    memcpy(out, reader->unread, copied);
    out[copied] = '\0';
    reader->unread += length + (reader->unread[length] == '\n' ? 1 : 0);
    reader->line++;

    const char *start = out + strspn(out, BLANKS);
    bool is_heading = *start == '[' && strchr(start, ']');
    reader->line_needs_entry = !is_heading && !strchr(";#", *start);
    return out;
}

// Text that was copied from a web page has no-break spaces among its blanks.
static size_t blank_length(const char *text) {
    if (strncmp(text, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0) {
        return strlen(NO_BREAK_SPACE);
    }
    return text[0] && strchr(BLANKS, text[0]) ? 1 : 0;
}

// In place.
static char *trim(char *text) {
    while (blank_length(text) > 0) {
        text += blank_length(text);
    }
    char *end = text;
    for (char *at = text; *at; at += MAX_OF(blank_length(at), 1)) {
        end = blank_length(at) > 0 ? end : at + 1;
    }
    *end = '\0';
    return text;
}

// The first matching quote that has nothing after it but a comment; or NULL. A quote at the very
// end wins over one that touches a `;` or a `#`, which may then be part of the value.
static char *closing_quote(char *value) {
    char mark = value[0];
    if (mark != '"' && mark != '\'') {
        return NULL;
    }
    bool ends_in_quote = value[strlen(value) - 1] == mark;
    for (char *quote = strchr(value + 1, mark); quote; quote = strchr(quote + 1, mark)) {
        size_t gap = strspn(quote + 1, BLANKS);
        if (quote[1] == '\0' || (strchr(";#", quote[1 + gap]) && (gap > 0 || !ends_in_quote))) {
            return quote;
        }
    }
    return NULL;
}

// Takes off the quotes and the comment, in place. Unquoted text has no comment, since `;` and `#`
// belong in names and passwords.
static const char *bare_value(Reader *reader, char *value, const Setting *setting) {
    char *quote = closing_quote(value);
    if (quote) {
        *quote = '\0';
        return value + 1;
    }
    if (setting->type != SETTING_TEXT) {
        value[strcspn(value, ";#")] = '\0';
    } else if (strstr(value, " ; ") || strstr(value, " # ")) {
        Error warning;
        error_set(&warning, "%s keeps what looks like a comment; put the value in quotes",
                  setting->name);
        report(reader, LOG_LEVEL_WARNING, warning.message);
    }
    return trim(value);
}

static const Setting *find_entry(const char *section, const char *key, Error *error) {
    char heading[TITLE_LENGTH_MAX + 1];
    char entry[TITLE_LENGTH_MAX + 1];
    text_copy(heading, sizeof heading, section);
    text_copy(entry, sizeof entry, key);
    const char *trimmed = trim(heading);
    char name[sizeof heading + sizeof entry];
    text_format(name, sizeof name, "%s%s%s", trimmed, trimmed[0] ? ":" : "", trim(entry));
    return setting_find(name, error);
}

static int take_entry(void *context, const char *section, const char *key, const char *value) {
    Reader *reader = context;
    reader->line_needs_entry = false;
    Error error;
    const Setting *setting = find_entry(section, key, &error);
    if (!setting) {
        report(reader, LOG_LEVEL_ERROR, error.message);
        return 1;
    }

    unsigned *set_on_line = &reader->set_on_line[setting_index(setting)];
    if (*set_on_line != 0) {
        error_set(&error, "%s is also set on line %u; the later one counts", setting->name,
                  *set_on_line);
        report(reader, LOG_LEVEL_WARNING, error.message);
    }
    *set_on_line = reader->line;

    char *copy = memory_copy_text(value);
    const char *bare = bare_value(reader, trim(copy), setting);
    if (!setting_parse(setting, bare, SETTING_FROM_FILE, reader->settings, &error)) {
        report(reader, LOG_LEVEL_ERROR, error.message);
    }
    free(copy);
    return 1;
}

// Debian's inih takes its options from variables. Its defaults would cut lines at 200 bytes, join
// an indented line to the one before, and end a password at its `;`.
static void configure_inih(size_t line_size) {
    ini_allow_multiline = false;
    ini_allow_inline_comments = false;
    ini_use_stack = false;
    ini_allow_realloc = false;
    ini_initial_alloc = (int)line_size;
    ini_max_line = (int)line_size;
}

bool settings_read_file(Settings *settings, const char *path, const void *file, size_t size,
                        const Log *problems) {
    if (size > SETTINGS_FILE_SIZE_MAX) {
        log_line(problems, LOG_LEVEL_ERROR, "%s: a settings file has at most %zu bytes", path,
                 SETTINGS_FILE_SIZE_MAX);
        return false;
    }
    Buffer text = {0};
    Error error;
    Reader reader = {.settings = settings, .path = path, .problems = problems};
    if (encoding_to_utf8(file, size, &text, &error)) {
        reader.unread = buffer_text(&text);
        configure_inih(text.size + sizeof "\r\n");
        memory_require(ini_parse_stream(next_line, &reader, take_entry, &reader) >= 0);
    } else {
        log_line(problems, LOG_LEVEL_ERROR, "%s: %s", path, error.message);
        reader.failed = true;
    }
    buffer_free(&text);
    return !reader.failed;
}
