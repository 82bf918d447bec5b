#include "client/bot/repl/lines.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

void lines_free(Lines *lines) {
    buffer_free(&lines->bytes);
}

void lines_read(Lines *lines, int descriptor) {
    if (lines->taken > 0) {
        buffer_consume(&lines->bytes, lines->taken);
        lines->taken = 0;
    }
    char chunk[65536];
    ssize_t size = read(descriptor, chunk, sizeof chunk);
    if (size > 0) {
        buffer_append(&lines->bytes, chunk, (size_t)size);
    } else if (size == 0 || (errno != EINTR && errno != EAGAIN)) {
        lines->ended = true;
        if (lines->bytes.size > 0 || lines->too_long) {
            buffer_append_text(&lines->bytes, "\n");
        }
    }
}

LinesResult lines_next(Lines *lines, const char **line, Error *error) {
    size_t left = lines->bytes.size - lines->taken;
    char *start = left > 0 ? (char *)lines->bytes.data + lines->taken : NULL;
    char *end = left > 0 ? memchr(start, '\n', left) : NULL;
    if (!end) {
        if (left > LINE_LENGTH_MAX) {
            lines->too_long = true;
            lines->taken += left;
        }
        return lines->ended ? LINES_END : LINES_WAITING;
    }
    size_t length = (size_t)(end - start);
    *end = '\0';
    lines->taken += length + 1;
    lines->number++;
    if (lines->too_long || length > LINE_LENGTH_MAX) {
        lines->too_long = false;
        error_set(error, "the line is longer than %d bytes", LINE_LENGTH_MAX);
        return LINES_BAD;
    }
    if (strlen(start) != length) {
        error_set(error, "the line holds a zero byte; the input must be UTF-8, not UTF-16");
        return LINES_BAD;
    }
    static const char MARK[] = "\xEF\xBB\xBF";
    *line = start + (strncmp(start, MARK, strlen(MARK)) == 0 ? strlen(MARK) : 0);
    return LINES_LINE;
}
