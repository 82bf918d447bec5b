#include "base/text.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static bool is_continuation(char byte) {
    return ((uint8_t)byte & 0xc0) == 0x80;
}

// How many bytes a character that starts with this one has; 0 if none can.
static size_t length_from_lead(char byte) {
    uint8_t lead = (uint8_t)byte;
    if (lead < 0x80) {
        return 1;
    }
    if (lead < 0xc2 || lead > 0xf4) {
        return 0;
    }
    return 2 + (size_t)(lead >= 0xe0) + (size_t)(lead >= 0xf0);
}

size_t text_next(const char *text, size_t size, uint32_t *character) {
    static const uint8_t LEAD_MASK[] = {0, 0x7f, 0x1f, 0x0f, 0x07};
    static const uint32_t SMALLEST[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = length_from_lead(text[0]);
    *character = 0;
    if (length == 0 || length > size) {
        return 0;
    }
    uint32_t value = (uint8_t)text[0] & LEAD_MASK[length];
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(text[i])) {
            return 0;
        }
        value = value << 6 | ((uint8_t)text[i] & 0x3f);
    }
    if (value < SMALLEST[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff)) {
        return 0;
    }
    *character = value;
    return length;
}

bool text_is_valid(const char *text, size_t size) {
    for (size_t at = 0; at < size;) {
        uint32_t character = (uint8_t)text[at];
        at += character < 0x80 ? 1 : text_next(text + at, size - at, &character);
        if (character == 0) {
            return false;
        }
    }
    return true;
}

bool text_is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7f && character <= 0x9f) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

bool text_is_plain(const char *text) {
    for (size_t left = strlen(text); left > 0;) {
        uint32_t character;
        size_t length = text_next(text, left, &character);
        if (length == 0 || text_is_control(character)) {
            return false;
        }
        text += length;
        left -= length;
    }
    return true;
}

// Ends the text at `length`, or before the character that would be split there.
static void cut(char *text, size_t length) {
    size_t last = length;
    while (last > 0 && is_continuation(text[last - 1])) {
        last--;
    }
    bool splits = last > 0 && last - 1 + length_from_lead(text[last - 1]) > length;
    text[splits ? last - 1 : length] = '\0';
}

bool text_copy(char *out, size_t out_size, const char *text) {
    assert(out_size > 0);
    size_t length = strlen(text);
    memmove(out, text, MIN_OF(length + 1, out_size));
    if (length >= out_size) {
        cut(out, out_size - 1);
    }
    return length < out_size;
}

bool text_format(char *out, size_t out_size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bool whole = text_vformat(out, out_size, format, arguments);
    va_end(arguments);
    return whole;
}

bool text_vformat(char *out, size_t out_size, const char *format, va_list arguments) {
    assert(out_size > 0);
    int length = vsnprintf(out, out_size, format, arguments);
    bool whole = length >= 0 && (size_t)length < out_size;
    if (!whole) {
        cut(out, length < 0 ? 0 : out_size - 1);
    }
    return whole;
}

bool text_escape(char *out, size_t out_size, const char *text) {
    assert(out_size > 0);
    size_t written = 0;
    out[0] = '\0';
    for (size_t left = strlen(text); left > 0;) {
        uint32_t character;
        size_t length = text_next(text, left, &character);
        char piece[12] = {0};
        if (length > 0 && !text_is_control(character)) {
            memcpy(piece, text, length);
        } else if (character == '\n') {
            snprintf(piece, sizeof piece, "\\n");
        } else if (length > 1) {
            snprintf(piece, sizeof piece, "\\u%04x", (unsigned)character);
        } else {
            snprintf(piece, sizeof piece, "\\x%02x", (uint8_t)text[0]);
            length = 1;
        }
        size_t piece_length = strlen(piece);
        if (written + piece_length >= out_size) {
            return false;
        }
        memcpy(out + written, piece, piece_length + 1);
        written += piece_length;
        text += length;
        left -= length;
    }
    return true;
}

char text_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

bool text_equal_nocase(const char *a, const char *b) {
    for (; text_lower(*a) == text_lower(*b); a++, b++) {
        if (*a == '\0') {
            return true;
        }
    }
    return false;
}

// Every value but the first follows a comma or an opening bracket. Those inside strings are counted
// too, which errs on the safe side and needs no second parser.
size_t text_count_json_values(const char *text, size_t size) {
    size_t count = 1;
    for (size_t i = 0; i < size; i++) {
        count += text[i] == ',' || text[i] == '[' || text[i] == '{';
    }
    return count;
}
