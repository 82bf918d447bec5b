#include "server/host/names.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum {
    ZERO_WIDTH_NON_JOINER = 0x200c,
    ZERO_WIDTH_JOINER = 0x200d,
    BRAILLE_BLANK = 0x2800,
    EMOJI_SELECTOR = 0xfe0f
};

static utf8proc_category_t category_of(uint32_t character) {
    return utf8proc_category((utf8proc_int32_t)character);
}

static bool is_space(uint32_t character) {
    return category_of(character) == UTF8PROC_CATEGORY_ZS || character == BRAILLE_BLANK;
}

static bool is_invisible(uint32_t character) {
    return category_of(character) == UTF8PROC_CATEGORY_CF ||
           utf8proc_get_property((utf8proc_int32_t)character)->ignorable;
}

static bool is_mark(uint32_t character) {
    utf8proc_category_t category = category_of(character);
    return category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME;
}

// Persian, the Indic scripts and emoji need these to be drawn rightly.
static bool shapes_its_neighbour(uint32_t character) {
    return character == ZERO_WIDTH_NON_JOINER || character == ZERO_WIDTH_JOINER ||
           character == EMOJI_SELECTOR;
}

// Returns NULL if it is not UTF-8.
static char *normalise(const char *text, utf8proc_option_t options) {
    utf8proc_uint8_t *out = NULL;
    utf8proc_ssize_t size = utf8proc_map((const utf8proc_uint8_t *)text, 0, &out,
                                         UTF8PROC_NULLTERM | UTF8PROC_STABLE | options);
    memory_require(size != UTF8PROC_ERROR_NOMEM);
    return size < 0 ? NULL : (char *)out;
}

// Takes valid UTF-8. Returns whether anything in it shows by itself.
static bool tidy(const char *text, Buffer *out) {
    bool shows = false;
    bool owes_space = false;
    for (size_t left = strlen(text), length; left > 0; text += length, left -= length) {
        uint32_t character;
        length = text_next(text, left, &character);
        if (is_space(character)) {
            owes_space = out->size > 0;
        } else if (!is_invisible(character)) {
            buffer_append_text(out, owes_space ? " " : "");
            buffer_append(out, text, length);
            owes_space = false;
            shows |= !is_mark(character);
        } else if (shapes_its_neighbour(character) && out->size > 0 && !owes_space) {
            buffer_append(out, text, length);
        }
    }
    return shows;
}

bool names_clean(const char *typed, char name[NAME_LENGTH_MAX + 1], Error *error) {
    if (!text_is_plain(typed)) {
        return error_set(error, "A name must be UTF-8 text with no control characters.");
    }
    char *composed = normalise(typed, UTF8PROC_COMPOSE);
    Buffer tidied = {0};
    bool shows = composed && tidy(composed, &tidied);
    bool fits = text_copy(name, NAME_LENGTH_MAX + 1, buffer_text(&tidied));
    buffer_free(&tidied);
    free(composed);
    if (!shows) {
        return error_set(error, "A name needs at least one character that can be seen.");
    }
    if (!fits) {
        return error_set(error, "A name has at most %d bytes.", NAME_LENGTH_MAX);
    }
    return names_id(name) == 0 || error_set(error, "A name cannot look like a player's number.");
}

// It compares the decomposed form, which is equal exactly where the composed one is, and stays
// normal when spaces are taken out of it.
char *names_fold(const char *name) {
    char *folded = normalise(name, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
    if (!folded) {
        return memory_copy_text("");
    }
    size_t kept = 0;
    for (size_t at = 0, size = strlen(folded), length; at < size; at += length) {
        uint32_t character;
        length = text_next(folded + at, size - at, &character);
        if (!is_space(character) && !is_invisible(character)) {
            memmove(folded + kept, folded + at, length);
            kept += length;
        }
    }
    folded[kept] = '\0';
    return folded;
}

uint32_t names_id(const char *name) {
    int64_t id = 0;
    return name[0] == '#' && number_parse_integer(name + 1, 1, UINT32_MAX, &id) ? (uint32_t)id : 0;
}

bool names_clean_sentence(char *out, size_t out_size, const char *typed) {
    Buffer clean = {0};
    size_t spaces_owed = 0;
    for (size_t left = strlen(typed), length; left > 0; typed += length, left -= length) {
        uint32_t character;
        length = text_next(typed, left, &character);
        if (length == 0 || character == ' ' || text_is_control(character)) {
            length = MAX_OF(length, 1);
            spaces_owed += clean.size > 0 ? 1 : 0;
            continue;
        }
        for (; spaces_owed > 0; spaces_owed--) {
            buffer_append_text(&clean, " ");
        }
        buffer_append(&clean, typed, length);
    }
    bool fits = text_copy(out, out_size, buffer_text(&clean));
    buffer_free(&clean);
    return fits;
}
