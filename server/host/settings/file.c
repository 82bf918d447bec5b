// inih splits the file into sections, keys and values. Quotes and the comments after a value are
// seen to here, since inih would end a password at its `;`.

#include "server/host/settings/file.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/text_file.h"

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
    char *unread; // NULL after the last line
    unsigned line;
    bool line_needs_entry; // it is no comment, heading or blank, and inih has made nothing of it
    unsigned set_on_line[SETTINGS_MAX];
    unsigned problem_count;
    bool failed;
} Reader;

static void report(Reader *reader, LogLevel level, const char *problem) {
    log_line(reader->problems, level, "%s:%u: %s", reader->path, reader->line, problem);
    reader->problem_count++;
    reader->failed |= level == LOG_LEVEL_ERROR;
}

// In place. Text that was copied from a web page has no-break spaces among its blanks.
static char *trim(char *text) {
    char *end = text + strlen(text);
    while (end > text &&
           (strchr(BLANKS, end[-1]) || (end - 1 > text && strcmp(end - 2, NO_BREAK_SPACE) == 0))) {
        end -= strchr(BLANKS, end[-1]) ? 1 : 2;
        *end = '\0';
    }
    text += strspn(text, BLANKS);
    while (strncmp(text, NO_BREAK_SPACE, 2) == 0) {
        text += 2 + strspn(text + 2, BLANKS);
    }
    return text;
}

// Whether there is nothing but blanks and a comment.
static bool is_comment(const char *text) {
    return strchr(";#", text[strspn(text, BLANKS)]) != NULL;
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
    if (!reader->unread) {
        return NULL;
    }
    text_copy(out, (size_t)out_size, trim(strsep(&reader->unread, "\n")));
    reader->line++;
    // inih would pass over an entry on the line of its heading.
    const char *bracket = out[0] == '[' ? strchr(out, ']') : NULL;
    reader->line_needs_entry = !is_comment(bracket ? bracket + 1 : out);
    return out;
}

// The first matching quote that has nothing after it but a comment; or NULL. In "a";b" the quote at
// the end wins, but "a";say "b" has no clear end.
static char *closing_quote(char *value) {
    char mark = value[0];
    if (mark != '"' && mark != '\'') {
        return NULL;
    }
    bool ends_in_quote = value[strlen(value) - 1] == mark;
    for (char *quote = strchr(value + 1, mark); quote; quote = strchr(quote + 1, mark)) {
        bool is_doubtful = ends_in_quote && strspn(quote + 1, ";#") > 0;
        if (is_doubtful && strpbrk(quote, BLANKS)) {
            return NULL;
        }
        if (!is_doubtful && is_comment(quote + 1)) {
            return quote;
        }
    }
    return NULL;
}

// Whether a `;` or a `#` starts the text, or has a blank beside it. "Glade #2" is a name, though.
static bool may_have_comment(const char *text, bool is_secret) {
    for (const char *mark = strpbrk(text, ";#"); mark; mark = strpbrk(mark + 1, ";#")) {
        bool starts_word = mark == text || strchr(" \t", mark[-1]) ||
                           (mark - 1 > text && strncmp(mark - 2, NO_BREAK_SPACE, 2) == 0);
        bool is_number = mark[0] == '#' && mark[1] >= '0' && mark[1] <= '9' && !is_secret;
        if ((starts_word && !is_number) || strspn(mark + 1, BLANKS) > 0) {
            return true;
        }
    }
    return false;
}

// Takes off the quotes and the comment, in place. Unquoted text has no comment, since `;` and `#`
// belong in names and passwords. Where it seems to have one, a name is kept whole, as anyone can
// see; but nobody can see what a secret became, so it is refused, and this returns NULL.
static const char *bare_value(Reader *reader, char *value, const Setting *setting) {
    char *quote = closing_quote(value);
    if (quote) {
        *quote = '\0';
        return value + 1;
    }
    if (setting->type != SETTING_TEXT) {
        value[strcspn(value, ";#")] = '\0';
        return trim(value);
    }
    bool has_odd_quote = strspn(value, "\"'") > 0 || strncmp(value, "“", strlen("“")) == 0;
    if (!has_odd_quote && !may_have_comment(value, setting->secret)) {
        return value;
    }
    Error problem;
    error_set(&problem, "%s %s what looks like a %s; put the value alone in straight quotes",
              setting->name, setting->secret ? "has" : "keeps",
              has_odd_quote ? "misplaced quote" : "comment");
    report(reader, setting->secret ? LOG_LEVEL_ERROR : LOG_LEVEL_WARNING, problem.message);
    return setting->secret ? NULL : value;
}

static const Setting *find_entry(const char *section, const char *key, Error *error) {
    char heading[TITLE_LENGTH_MAX + 1];
    char name[2 * sizeof heading];
    text_copy(heading, sizeof heading, section);
    text_format(name, sizeof name, "%s%s%s", trim(heading), trim(heading)[0] ? ":" : "", key);
    return setting_find(trim(name), error);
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
    if (bare && !setting_parse(setting, bare, SETTING_FROM_FILE, reader->settings, &error)) {
        report(reader, LOG_LEVEL_ERROR, error.message);
    }
    free(copy);
    return 1;
}

// Debian's inih takes its options from variables. Its defaults would cut lines at 200 bytes, and
// a password at its `;`.
static void configure_inih(size_t line_size) {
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
    if (text_file_decode(file, size, &text, &error)) {
        reader.unread = (char *)text.data;
        configure_inih(text.size + sizeof "\r\n");
        memory_require(ini_parse_stream(next_line, &reader, take_entry, &reader) >= 0);
    } else {
        log_line(problems, LOG_LEVEL_ERROR, "%s: %s", path, error.message);
        reader.failed = true;
    }
    buffer_free(&text);
    return !reader.failed;
}
