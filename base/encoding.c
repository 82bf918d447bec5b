#include "base/encoding.h"

#include "base/text.h"

#include <string.h>

typedef enum {
    UTF8,
    UTF16_LITTLE,
    UTF16_BIG,
    WINDOWS_1252
} Encoding;

enum {
    BYTE_ORDER_MARK = 0xfeff,
    END_OF_FILE_MARK = 0x1a // Ctrl-Z, which some DOS-era tools append
};

static Encoding detect(const uint8_t *bytes, size_t size) {
    if (size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]))) {
        return UTF16_LITTLE;
    }
    if (size >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]))) {
        return UTF16_BIG;
    }
    bool marked = size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0;
    return marked || text_is_valid((const char *)bytes, size) ? UTF8 : WINDOWS_1252;
}

static uint32_t utf16_unit(const uint8_t *bytes, Encoding encoding) {
    return (uint32_t)(encoding == UTF16_BIG ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0]);
}

static size_t next_utf16(const uint8_t *bytes, size_t size, Encoding encoding, uint32_t *out) {
    if (size < 2) {
        return 0;
    }
    uint32_t high = utf16_unit(bytes, encoding);
    if (high < 0xd800 || high > 0xdfff) {
        *out = high;
        return 2;
    }
    uint32_t low = size >= 4 ? utf16_unit(bytes + 2, encoding) : 0;
    if (high > 0xdbff || low < 0xdc00 || low > 0xdfff) {
        return 0;
    }
    *out = 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
    return 4;
}

static uint32_t from_windows_1252(uint8_t byte) {
    static const uint16_t FROM_0X80[32] = {
        0x20ac, 0,      0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0,      0x017d, 0,      0,      0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0,      0x017e, 0x0178};
    return byte >= 0x80 && byte < 0xa0 ? FROM_0X80[byte - 0x80] : byte;
}

static size_t next_character(const uint8_t *bytes, size_t size, Encoding encoding, uint32_t *out) {
    switch (encoding) {
    case UTF8:
        return text_next((const char *)bytes, size, out);
    case WINDOWS_1252:
        *out = from_windows_1252(bytes[0]);
        return 1;
    default:
        return next_utf16(bytes, size, encoding, out);
    }
}

bool encoding_to_utf8(const void *file, size_t size, Buffer *out, Error *error) {
    const uint8_t *bytes = file;
    Encoding encoding = detect(bytes, size);
    uint32_t previous = 0;
    unsigned long line = 1;
    for (size_t at = 0; at < size;) {
        uint32_t character = 0;
        at += next_character(bytes + at, size - at, encoding, &character);
        if (character == 0) {
            return error_set(error, "line %lu holds bytes that are not text; save it as UTF-8",
                             line);
        }
        bool skipped = (character == BYTE_ORDER_MARK && previous == 0) ||
                       (character == '\n' && previous == '\r') ||
                       (character == END_OF_FILE_MARK && at == size);
        previous = character;
        if (skipped) {
            continue;
        }
        char encoded[4];
        size_t length = text_put(encoded, character == '\r' ? '\n' : character);
        line += encoded[0] == '\n';
        if (!buffer_try_append(out, encoded, length)) {
            return error_set(error, "out of memory");
        }
    }
    return true;
}
