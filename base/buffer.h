// Bytes or text that grow at the end. A zeroed Buffer is empty.
#pragma once

#include "base/common.h"

#include <stdarg.h>

typedef struct {
    uint8_t *data; // followed by a zero byte; NULL until the first append
    size_t size;
    size_t capacity;
} Buffer;

void buffer_free(Buffer *buffer);

bool buffer_try_append(Buffer *buffer, const void *data, size_t size);
void buffer_append(Buffer *buffer, const void *data, size_t size);
void buffer_append_text(Buffer *buffer, const char *text);
// Appends a URI with each %20 and the like turned into its byte.
void buffer_append_unescaped(Buffer *buffer, const char *uri);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

// Removes the first `size` bytes.
void buffer_consume(Buffer *buffer, size_t size);

// Empties it and keeps its memory.
void buffer_clear(Buffer *buffer);

// Never NULL; valid until the next change.
const char *buffer_text(const Buffer *buffer);
