#include "base/json_print.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

void json_print(const cJSON *json, Buffer *out) {
    char *text = cJSON_PrintUnformatted(json);
    memory_require(text);
    size_t size = strlen(text);
    size_t copied = 0;
    for (size_t at = 0; at < size;) {
        uint32_t character;
        size_t length = text_next(text + at, size - at, &character);
        if (length > 0 && text_is_control(character)) {
            buffer_append(out, text + copied, at - copied);
            buffer_printf(out, "\\u%04x", (unsigned)character);
            copied = at + length;
        }
        at += MAX_OF(length, 1);
    }
    buffer_append(out, text + copied, size - copied);
    cJSON_free(text);
}

void json_print_line(cJSON *json, Buffer *out) {
    json_print(json, out);
    buffer_append_text(out, "\n");
    cJSON_Delete(json);
}
