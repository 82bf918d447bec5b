#include "server/host/console/template.h"

#include "base/text.h"
#include "server/host/dates.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    TAG_SIZE = 64,
    VALUE_SIZE = 2048,
    SECTION_DEPTH_MAX = 16,
    LINE_COLUMNS = 79
};

static const cJSON *find_member(const cJSON *scope, char *path) {
    if (strcmp(path, ".") == 0) {
        return scope;
    }
    while (path) {
        scope = cJSON_GetObjectItemCaseSensitive(scope, strsep(&path, "."));
    }
    return scope;
}

// Integers are raw items: see json_integer.
static double number_of(const cJSON *value) {
    return cJSON_IsRaw(value) ? strtod(value->valuestring, NULL) : value->valuedouble;
}

static bool is_set(const cJSON *value) {
    if (cJSON_IsNumber(value) || cJSON_IsRaw(value)) {
        return number_of(value) != 0;
    }
    return cJSON_IsString(value) ? value->valuestring[0] != '\0'
                                 : cJSON_IsTrue(value) || (value && value->child);
}

static void append_scalar(Buffer *out, const cJSON *value, const char *unit) {
    double number = number_of(value);
    uint64_t whole = number > 0 && number < 0x1p63 ? (uint64_t)number : 0;
    if (strcmp(unit, "date") == 0) {
        buffer_append_text(out, date_text((int64_t)whole).text);
    } else if (strcmp(unit, "s") == 0 || strcmp(unit, "ms") == 0) {
        buffer_append_text(out, duration_text(unit[0] == 's' ? whole : whole / 1000).text);
    } else if (strcmp(unit, "MB") == 0) {
        buffer_printf(out, "%.1f MB", number / 1e6);
    } else if (strcmp(unit, "percent") == 0) {
        buffer_printf(out, "%.1f%%", number * 100);
    } else if (cJSON_IsNumber(value)) {
        buffer_printf(out, "%.10g", number);
    } else if (cJSON_IsBool(value)) {
        buffer_append_text(out, cJSON_IsTrue(value) ? "true" : "false");
    } else if (value->valuestring) {
        char escaped[VALUE_SIZE];
        text_escape(escaped, sizeof escaped, value->valuestring);
        buffer_append_text(out, escaped);
    }
}

// As a terminal counts them: a Chinese character takes two, and an accent none.
static int columns_of(const char *text) {
    int columns = 0;
    for (size_t at = 0, size = strlen(text); at < size;) {
        uint32_t character;
        size_t length = text_next(text + at, size - at, &character);
        at += MAX_OF(length, 1);
        columns += utf8proc_charwidth((utf8proc_int32_t)character);
    }
    return columns;
}

static void append_padded(Buffer *out, const char *text, long width) {
    int spaces = MAX_OF((int)MIN_OF(labs(width), LINE_COLUMNS) - columns_of(text), 0);
    buffer_printf(out, "%*s%s%*s", width > 0 ? spaces : 0, "", text, width < 0 ? spaces : 0, "");
}

static void append_wrapped(Buffer *out, const char *text) {
    const char *line_end = strrchr(buffer_text(out), '\n');
    int indent = MIN_OF(columns_of(line_end ? line_end + 1 : buffer_text(out)), LINE_COLUMNS - 1);
    size_t room = (size_t)(LINE_COLUMNS - indent);
    const char *space;
    while (strlen(text) > room && (space = memrchr(text, ' ', room + 1))) {
        buffer_printf(out, "%.*s\n%*s", (int)(space - text), text, indent, "");
        text = space + 1;
    }
    buffer_append_text(out, text);
}

// Returns false if the tag names no member.
static bool append_member(Buffer *out, const cJSON *scope, char *tag) {
    const cJSON key = {.type = cJSON_String, .valuestring = scope->string};
    char *path = strsep(&tag, ":");
    const cJSON *value = strcmp(path, "@") == 0 ? &key : find_member(scope, path);
    if (!value) {
        return false;
    }
    const char *unit = tag && tag[0] >= 'A' ? strsep(&tag, ":") : "";
    Buffer text = {0};
    append_scalar(&text, value, unit);
    for (const cJSON *item = value->child; item; item = item->next) {
        append_scalar(&text, item, unit);
        buffer_append_text(&text, item->next ? " " : "");
    }
    if (strcmp(unit, "wrap") == 0) {
        append_wrapped(out, buffer_text(&text));
    } else {
        append_padded(out, buffer_text(&text), tag ? (int16_t)strtol(tag, NULL, 10) : 0);
    }
    buffer_free(&text);
    return true;
}

static const char *render(const char *at, const cJSON *scope, int depth, Buffer *out);

static const char *render_section(const char *at, const cJSON *scope, char *tag, int depth,
                                  Buffer *out) {
    const cJSON *value = find_member(scope, tag + 1);
    if (tag[0] != '#') {
        return render(at, is_set(value) == (tag[0] == '?') ? scope : NULL, depth, out);
    }
    for (const cJSON *item = value ? value->child : NULL; item; item = item->next) {
        render(at, item, depth, out);
    }
    return render(at, NULL, depth, out);
}

// Renders up to the {/} that closes this section, and returns what follows it. With no `scope` it
// writes nothing, which is how a section is skipped.
static const char *render(const char *at, const cJSON *scope, int depth, Buffer *out) {
    while (*at) {
        const char *start = at;
        const char *close = *at == '{' ? strchr(at, '}') : NULL;
        if (!close) {
            at += 1 + strcspn(at + 1, "{");
            buffer_append(out, start, scope ? (size_t)(at - start) : 0);
            continue;
        }
        char tag[TAG_SIZE];
        text_format(tag, sizeof tag, "%.*s", (int)(close - at - 1), at + 1);
        at = close + 1;
        if (tag[0] == '/') {
            break;
        }
        if (tag[0] && strchr("?!#", tag[0]) && depth < SECTION_DEPTH_MAX) {
            at = render_section(at, scope, tag, depth + 1, out);
        } else if (scope && tag[0] == ',') {
            scope = scope->next ? scope : NULL;
        } else if (scope && !append_member(out, scope, tag)) {
            buffer_append(out, start, (size_t)(at - start));
        }
    }
    return at;
}

void template_render(const char *template, const cJSON *json, Buffer *out) {
    render(template, json, 0, out);
}
