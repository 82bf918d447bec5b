// UTF-8 strings. Nothing here depends on the locale, and nothing cuts inside a character.
//
// The two libraries use this, and are built for engines with as few dependencies as can be. So it
// decodes characters itself, where programs may call utf8proc.
#pragma once

#include "base/common.h"

#include <stdarg.h>

// Reads one character from `size` > 0 bytes. Returns its length, or 0 if it is not valid UTF-8.
size_t text_next(const char *text, size_t size, uint32_t *character);

// Whether the bytes are UTF-8 with no zero among them.
bool text_is_valid(const char *text, size_t size);

// Whether a character could steer a terminal, break a line, or reorder the text around it.
bool text_is_control(uint32_t character);

// Whether it is UTF-8 with no such character.
bool text_is_plain(const char *text);

// These always terminate `out`, and return false if they had to cut.
bool text_copy(char *out, size_t out_size, const char *text);
bool text_format(char *out, size_t out_size, const char *format, ...) PRINTF_LIKE(3, 4);
bool text_vformat(char *out, size_t out_size, const char *format, va_list arguments)
    PRINTF_LIKE(3, 0);

// Copies it with control characters and invalid bytes spelt out, as \n, \x1b or \u202e, so that
// it is safe in a log or on a terminal.
bool text_escape(char *out, size_t out_size, const char *text);

// Case is ignored for ASCII letters alone.
char text_lower(char letter);
bool text_equal_nocase(const char *a, const char *b);

// At most how many values a JSON text holds, so that a limit can be set before it is parsed.
size_t text_count_json_values(const char *text, size_t size);
