// What Tab does. The server knows the words: commands, players, items and settings.
#pragma once

#include "gatherctl/remote.h"

// At most one of the buffers has anything in it.
typedef struct {
    Buffer replacement;         // for the last word, where it can be made longer
    size_t characters_replaced; // that word's length
    Buffer choices;             // to show, where it cannot
} Completion;

// From the answer to /Complete, which may be NULL, for a line whose last word is `last`.
Completion completion_choose(const cJSON *answer, const char *last);

// `typed` is the line up to the cursor.
Completion completion_find(const Remote *remote, const char *typed);
void completion_free(Completion *completion);
