// Splits a name into lower-case words and numbers.
#pragma once

#include "libgatherrig/names/words.h"

#define TOKENS_MAX 24

typedef struct {
    char items[TOKENS_MAX][WORD_LENGTH_MAX + 1];
    int count;
} Tokens;

// Breaks at punctuation, capitals and digits, folds accents and full-width letters, and translates.
// What does not fit is left out.
void tokens_split(const char *name, Tokens *tokens);
