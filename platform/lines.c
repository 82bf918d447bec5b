#include "platform/lines.h"

#include "base/json_print.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

void lines_free(Lines *lines) {
    buffer_free(&lines->bytes);
}

void lines_add(Lines *lines, const void *bytes, size_t size) {
    buffer_consume(&lines->bytes, lines->taken);
    lines->taken = 0;
    buffer_append(&lines->bytes, bytes, size);
}

static bool is_line_end(uint8_t byte) {
    return byte == '\n' || byte == '\r';
}

void lines_end(Lines *lines) {
    const Buffer *bytes = &lines->bytes;
    bool is_inside_line =
        bytes->size > lines->taken ? !is_line_end(bytes->data[bytes->size - 1]) : lines->too_long;
    if (is_inside_line) {
        lines_add(lines, "\n", 1);
    }
    lines->ended = true;
}

void lines_read(Lines *lines, int descriptor) {
    char chunk[65536];
    ssize_t size = read(descriptor, chunk, sizeof chunk);
    if (size > 0) {
        lines_add(lines, chunk, (size_t)size);
    } else if (size == 0 || (errno != EINTR && errno != EAGAIN)) {
        lines_end(lines);
    }
}

// A \r ends its line at once, so a \n that goes with it may come in a later read.
static void skip_rest_of_line_end(Lines *lines) {
    if (lines->after_return && lines->taken < lines->bytes.size) {
        lines->taken += lines->bytes.data[lines->taken] == '\n';
        lines->after_return = false;
    }
}

LinesResult lines_next(Lines *lines, const char **line, Error *error) {
    skip_rest_of_line_end(lines);
    size_t left = lines->bytes.size - lines->taken;
    size_t length = 0;
    while (length < left && !is_line_end(lines->bytes.data[lines->taken + length])) {
        length++;
    }
    if (length == left) {
        if (left > lines->length_max) {
            lines->too_long = true;
            lines->taken += left;
        }
        return lines->ended ? LINES_END : LINES_WAITING;
    }
    char *start = (char *)lines->bytes.data + lines->taken;
    lines->after_return = start[length] == '\r';
    start[length] = '\0';
    lines->taken += length + 1;
    lines->number++;
    if (lines->too_long || length > lines->length_max) {
        lines->too_long = false;
        error_set(error, "the line is longer than %zu bytes", lines->length_max);
        return LINES_BAD;
    }
    if (!text_is_valid(start, length)) {
        error_set(error, "the line is not UTF-8 text; save it as UTF-8");
        return LINES_BAD;
    }
    bool is_marked = strncmp(start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0;
    *line = start + (is_marked ? strlen(BYTE_ORDER_MARK) : 0);
    return LINES_LINE;
}

bool lines_is_remark(const char *line) {
    char first = line[strspn(line, " \t")];
    return first == '\0' || first == '#';
}

void lines_print_json(cJSON *json) {
    Buffer line = {0};
    json_print_line(json, &line);
    fputs(buffer_text(&line), stdout);
    buffer_free(&line);
}
