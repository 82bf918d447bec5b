#include "libgatherrig/names/tokens.h"

#include "base/text.h"

#include <string.h>

typedef enum {
    KIND_BREAK,
    KIND_LOWER,
    KIND_UPPER,
    KIND_DIGIT,
    KIND_FOREIGN
} Kind;

static uint32_t fold(uint32_t character) {
    static const char LATIN_1[] =
        "AAAAAAACEEEEIIIIDNOOOOO OUUUUY saaaaaaaceeeeiiiidnooooo ouuuuy y";
    if (character >= 0xc0 && character <= 0xff) {
        return (uint32_t)LATIN_1[character - 0xc0];
    }
    if (character >= 0xff01 && character <= 0xff5e) {
        return character - 0xff01 + '!';
    }
    return character == 0xa0 || character == 0x3000 ? ' ' : character;
}

static Kind kind_of(uint32_t character) {
    if (character >= 'a' && character <= 'z') {
        return KIND_LOWER;
    }
    if (character >= 'A' && character <= 'Z') {
        return KIND_UPPER;
    }
    if (character >= '0' && character <= '9') {
        return KIND_DIGIT;
    }
    return character < 0x80 ? KIND_BREAK : KIND_FOREIGN;
}

static bool starts_token(Kind previous, Kind kind, Kind next) {
    if (previous == KIND_UPPER && kind == KIND_UPPER) {
        return next == KIND_LOWER; // the H of "LHand"
    }
    return kind != previous && !(previous == KIND_UPPER && kind == KIND_LOWER);
}

static void append(Tokens *tokens, bool starts, const char *bytes, size_t size) {
    if (starts) {
        tokens->items[tokens->count++][0] = '\0';
    }
    char *token = tokens->items[tokens->count - 1];
    size_t length = strlen(token);
    if (length + size <= WORD_LENGTH_MAX) {
        memcpy(token + length, bytes, size);
        token[length + size] = '\0';
    }
}

void tokens_split(const char *name, Tokens *tokens) {
    tokens->count = 0;
    Kind previous = KIND_BREAK;
    const char *end = name + strlen(name);
    while (name < end && tokens->count < TOKENS_MAX) {
        uint32_t character = ' ';
        size_t size = text_next(name, (size_t)(end - name), &character);
        character = size > 0 ? fold(character) : ' ';
        size = MAX_OF(size, 1);
        Kind kind = kind_of(character);
        size_t translated = 0;
        const char *english = kind == KIND_FOREIGN ? word_translate(name, &translated) : NULL;
        bool starts = starts_token(previous, kind, kind_of((uint8_t)name[size]));
        if (english) {
            append(tokens, true, english, strlen(english));
            size = translated;
            kind = KIND_BREAK;
        } else if (kind == KIND_FOREIGN) {
            append(tokens, starts, name, size);
        } else if (kind != KIND_BREAK) {
            char letter = text_lower((char)character);
            append(tokens, starts, &letter, 1);
        }
        previous = kind;
        name += size;
    }
}
