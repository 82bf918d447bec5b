// Reads words and numbers from text, whatever the locale, and counts its lines.
#pragma once

#include "base/common.h"

typedef struct {
    const char *at;
    int line;
} Scanner;

// Moves to the next word, and returns its length: 0 at the end of the text.
size_t scanner_peek(Scanner *scanner);

// Takes the next word if it is this one, in any case. A colon after it goes with it.
bool scanner_accept(Scanner *scanner, const char *word);

// Takes the next word if it is a decimal number within RIG_NUMBER_MAX.
bool scanner_number(Scanner *scanner, double *value);
