// Finds the name that a typo most likely meant.
#pragma once

#include "base/common.h"

// Only this many bytes of a name are compared.
#define DID_YOU_MEAN_LENGTH_MAX 96

// Start with {.typed = ...}, offer every candidate, then read `best`.
typedef struct {
    const char *typed;
    const char *best; // one of the candidates, or NULL if none is close
    size_t distance;
} DidYouMean;

void did_you_mean_offer(DidYouMean *typo, const char *candidate);

// The insertions, deletions, replacements and swaps of neighbours between two names, case aside.
size_t edit_distance(const char *a, const char *b);
