#include "base/text_file.h"

#include <string.h>
#include <utf8proc.h>

// With no room and no options, utf8proc_decompose only validates. Zero bytes are valid UTF-8, but
// in a text file they mean UTF-16.
static bool is_utf8(const uint8_t *bytes, size_t size) {
    return utf8proc_decompose(bytes, (utf8proc_ssize_t)size, NULL, 0, 0) >= 0 &&
           !memchr(bytes, 0, size);
}

bool text_file_decode(const void *file, size_t size, Buffer *out, Error *error) {
    const uint8_t *bytes = file;
    size_t start = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    for (size_t line = 1; start < size; line++) {
        size_t end = start;
        while (end < size && bytes[end] != '\n' && bytes[end] != '\r') {
            end++;
        }
        if (!is_utf8(bytes + start, end - start)) {
            return error_set(error, "line %zu is not UTF-8 text; save it as UTF-8", line);
        }
        buffer_append(out, bytes + start, end - start);
        buffer_append_text(out, end < size ? "\n" : "");
        start = end + (end + 1 < size && memcmp(bytes + end, "\r\n", 2) == 0 ? 2 : 1);
    }
    return true;
}

void text_file_join_lines(const char *text, Buffer *out) {
    static const char BLANKS[] = " \t\n";
    for (const char *line = text + strspn(text, BLANKS); *line != '\0';) {
        size_t length = strcspn(line, "\n");
        while (strchr(BLANKS, line[length - 1])) {
            length--;
        }
        if (line[0] != '#') {
            buffer_append_text(out, out->size > 0 ? " " : "");
            buffer_append(out, line, length);
        }
        line += length + strspn(line + length, BLANKS);
    }
}
