#include "server/host/names.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/udata.h>
#include <unicode/uspoof.h>
#include <utf8proc.h>

enum {
    ZERO_WIDTH_NON_JOINER = 0x200c,
    ZERO_WIDTH_JOINER = 0x200d,
    BRAILLE_BLANK = 0x2800,
    EMOJI_SELECTOR = 0xfe0f
};

// "terminal" is who the audit log says typed at the server's own console.
static const char *const RESERVED[] = {"Server",   "Admin",   "Administrator", "Moderator",
                                       "Operator", "Console", "System",        "Terminal"};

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
    char *folded = names_fold(name);
    bool is_number = names_id(folded) != 0;
    free(folded);
    return !is_number || error_set(error, "A name cannot look like a player's number.");
}

static bool is_blank(uint32_t character) {
    return is_space(character) || is_invisible(character);
}

static bool is_decoration(uint32_t character) {
    return is_blank(character) || category_of(character) >= UTF8PROC_CATEGORY_PC;
}

// The decomposed form is equal exactly where the composed one is, and stays normal when characters
// are taken out of it.
static char *decompose_without(const char *name, utf8proc_option_t options,
                               bool (*is_dropped)(uint32_t character)) {
    char *text = normalise(name, UTF8PROC_DECOMPOSE | options);
    if (!text) {
        return memory_copy_text("");
    }
    size_t kept = 0;
    for (size_t at = 0, size = strlen(text), length; at < size; at += length) {
        uint32_t character;
        length = text_next(text + at, size - at, &character);
        if (!is_dropped(character)) {
            memmove(text + kept, text + at, length);
            kept += length;
        }
    }
    text[kept] = '\0';
    return text;
}

char *names_fold(const char *name) {
    return decompose_without(name, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD, is_blank);
}

static char *skeleton_of(const USpoofChecker *checker, const char *text) {
    UErrorCode status = U_ZERO_ERROR;
    int32_t size = uspoof_getSkeletonUTF8(checker, 0, text, -1, NULL, 0, &status) + 1;
    char *skeleton = memory_alloc((size_t)size, 1);
    status = U_ZERO_ERROR;
    uspoof_getSkeletonUTF8(checker, 0, text, -1, skeleton, size, &status);
    memory_require(U_SUCCESS(status));
    return skeleton;
}

static utf8proc_int32_t to_capital(utf8proc_int32_t character, void *unused) {
    (void)unused;
    return utf8proc_toupper(character);
}

// Case changes what a letter resembles: a Cyrillic capital Ve is a B, and its small form is no b.
// Folding the skeletons instead would make Ian, whose skeleton is "lan", the same as Lan.
NameSkeletons names_skeletons(const char *name) {
    UErrorCode status = U_ZERO_ERROR;
    udata_setFileAccess(UDATA_NO_FILES, &status); // the tables are in the library itself
    USpoofChecker *checker = uspoof_open(&status);
    memory_require(U_SUCCESS(status));

    char *written = decompose_without(name, 0, is_blank);
    char *small = names_fold(name);
    utf8proc_uint8_t *capitals = NULL;
    memory_require(utf8proc_map_custom((const utf8proc_uint8_t *)small, 0, &capitals,
                                       UTF8PROC_NULLTERM, to_capital, NULL) >= 0);
    NameSkeletons skeletons = {{skeleton_of(checker, written), skeleton_of(checker, small),
                                skeleton_of(checker, (const char *)capitals)}};
    free(written);
    free(small);
    free(capitals);
    uspoof_close(checker);
    return skeletons;
}

void names_free_skeletons(NameSkeletons *skeletons) {
    for (size_t i = 0; i < NAME_SKELETON_COUNT; i++) {
        free(skeletons->of[i]);
    }
}

FoldedName names_fold_to_store(const char *name) {
    FoldedName stored = {0};
    char *folded = names_fold(name);
    text_copy(stored.text, sizeof stored.text, folded);
    free(folded);
    return stored;
}

int64_t names_hash(size_t kind, const void *data, size_t size) {
    const uint8_t key[crypto_generichash_KEYBYTES_MIN] = {(uint8_t)kind};
    uint8_t hash[crypto_generichash_BYTES_MIN];
    crypto_generichash(hash, sizeof hash, data, size, key, sizeof key);
    uint64_t number = 0;
    for (size_t i = 0; i < sizeof number; i++) {
        number = number << 8 | hash[i];
    }
    return -1 - (int64_t)(number >> 1);
}

NameLooks names_looks(const char *name) {
    NameSkeletons skeletons = names_skeletons(name);
    NameLooks looks;
    for (size_t i = 0; i < NAME_SKELETON_COUNT; i++) {
        looks.of[i] = names_hash(i, skeletons.of[i], strlen(skeletons.of[i]));
    }
    names_free_skeletons(&skeletons);
    return looks;
}

// Brackets and the like are left out, since "[Server]" is more convincing than "Server".
static NameSkeletons bare_skeletons(const char *name) {
    char *bare = decompose_without(name, UTF8PROC_COMPAT, is_decoration);
    NameSkeletons skeletons = names_skeletons(bare);
    free(bare);
    return skeletons;
}

// Staff could be written in any case, so here every skeleton is compared with every other.
bool names_is_reserved(const char *name, const char *server_name) {
    NameSkeletons own = bare_skeletons(name);
    bool is_reserved = false;
    for (size_t i = 0; i <= COUNT_OF(RESERVED) && *own.of[0] && !is_reserved; i++) {
        NameSkeletons other = bare_skeletons(i < COUNT_OF(RESERVED) ? RESERVED[i] : server_name);
        for (size_t a = 0; a < NAME_SKELETON_COUNT; a++) {
            for (size_t b = 0; b < NAME_SKELETON_COUNT; b++) {
                is_reserved |= strcmp(own.of[a], other.of[b]) == 0;
            }
        }
        names_free_skeletons(&other);
    }
    names_free_skeletons(&own);
    return is_reserved;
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

// Scripts that have no case mostly have no spaces either, so there a word may end anywhere.
static bool is_in_word(uint32_t character) {
    utf8proc_category_t category = category_of(character);
    return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LL ||
           category == UTF8PROC_CATEGORY_ND || character == '_' || is_mark(character);
}

// The length of the word that `text` starts with, or else of its first character.
static size_t token_length(const char *text) {
    size_t size = strlen(text);
    size_t at = 0;
    for (size_t length; at < size; at += length) {
        uint32_t character;
        length = text_next(text + at, size - at, &character);
        if (length == 0 || !is_in_word(character)) {
            return at > 0 ? at : MAX_OF(length, 1);
        }
    }
    return at;
}

// The length of the tokens at the start of `text` that fold to `folded_name`, or 0.
static size_t match_length(const char *text, const char *folded_name) {
    size_t at = 0;
    for (bool matches = true; matches && text[at] && *folded_name;) {
        size_t length = token_length(text + at);
        char token[4 * NAME_LENGTH_MAX];
        text_format(token, sizeof token, "%.*s", (int)length, text + at);
        char *folded = names_fold(token);
        matches = (*folded || at > 0) && strncmp(folded_name, folded, strlen(folded)) == 0;
        folded_name += matches ? strlen(folded) : 0;
        at += length;
        free(folded);
    }
    return *folded_name ? 0 : at;
}

bool names_redact(const Redaction *redaction, char *text, size_t text_size) {
    char *folded[REDACTION_NAMES_MAX];
    for (size_t i = 0; i < redaction->count; i++) {
        folded[i] = names_fold(redaction->names[i]);
    }
    Buffer out = {0};
    bool found = false;
    for (const char *at = text; *at;) {
        size_t length = 0;
        for (size_t i = 0; i < redaction->count; i++) {
            size_t matched = match_length(at, folded[i]);
            length = MAX_OF(length, matched);
        }
        if (length > 0) {
            buffer_printf(&out, "#%u", redaction->player_id);
            found = true;
        } else {
            length = token_length(at);
            buffer_append(&out, at, length);
        }
        at += length;
    }
    text_copy(text, text_size, buffer_text(&out));
    buffer_free(&out);
    for (size_t i = 0; i < redaction->count; i++) {
        free(folded[i]);
    }
    return found;
}

bool names_redact_actor(const Redaction *redaction, char actor[NAME_LENGTH_MAX + 1]) {
    for (size_t i = 0; i < redaction->count; i++) {
        if (strcmp(actor, redaction->names[i]) == 0) {
            return text_format(actor, NAME_LENGTH_MAX + 1, "#%u", redaction->player_id);
        }
    }
    return false;
}
