// Players' names and words: which are acceptable, and which two names are the same.
#pragma once

#include "base/error.h"
#include "protocol/limits.h"

// Writes the name as it will be shown: composed, with single spaces inside it and nothing
// invisible. It refuses one that has a control character, or that would show nothing.
bool names_clean(const char *typed, char name[NAME_LENGTH_MAX + 1], Error *error);

// What is left of a name after NFKC, case folding, and removing spaces and invisible characters.
// Two names are the same if this is. It is empty for what is not UTF-8. The caller frees it.
char *names_fold(const char *name);

// The id in a name such as "#12", which no player may have; or 0.
uint32_t names_id(const char *name);

// Copies a sentence with its control characters and invalid bytes as spaces, and none at either
// end. Returns false if it had to cut.
bool names_clean_sentence(char *out, size_t out_size, const char *typed);
