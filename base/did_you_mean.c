#include "base/did_you_mean.h"

#include "base/text.h"

#include <string.h>

static size_t compared_length(const char *name) {
    size_t length = strlen(name);
    return MIN_OF(length, DID_YOU_MEAN_LENGTH_MAX);
}

static bool same(char a, char b) {
    return text_lower(a) == text_lower(b);
}

size_t edit_distance(const char *a, const char *b) {
    size_t a_length = compared_length(a);
    size_t b_length = compared_length(b);
    size_t rows[3][DID_YOU_MEAN_LENGTH_MAX + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replaced = above[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1);
            size_t added = MIN_OF(above[j], row[j - 1]) + 1;
            row[j] = MIN_OF(replaced, added);
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
                row[j] = MIN_OF(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

void did_you_mean_offer(DidYouMean *typo, const char *candidate) {
    size_t typed_length = compared_length(typo->typed);
    size_t length = compared_length(candidate);
    size_t too_far = typo->best ? typo->distance : MAX_OF(typed_length / 3, 2) + 1;
    if (MAX_OF(typed_length, length) - MIN_OF(typed_length, length) >= too_far) {
        return;
    }
    size_t distance = edit_distance(typo->typed, candidate);
    if (distance < too_far) {
        typo->best = candidate;
        typo->distance = distance;
    }
}
