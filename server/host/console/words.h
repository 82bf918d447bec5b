// A command's words.
//
// A word that starts with ' or " runs to the matching quote, and between double quotes a backslash
// escapes a quote or a backslash. Any other quote is text, so that no sentence is a syntax error.
#pragma once

#include "base/memory.h"

typedef struct {
    char *text;
    size_t offset; // where it starts in the line
    bool quoted;
} Word;

typedef struct {
    ARRAY(Word) list;
    char *line;          // with no blanks at its end
    bool split_by_shell; // so each word is as its writer meant it
} Words;

Words words_split(const char *line);

// Takes words that a shell has split. One alone is a line, and is split here.
Words words_adopt(const char *const *words, size_t count);

void words_free(Words *words);

// The text from this word to the end, as typed; but a last word alone loses its quotes.
const char *words_from(const Words *words, size_t index);
