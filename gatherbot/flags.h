// Reads a command's flags, as --name VALUE or --name=VALUE, from a table.
#pragma once

#include "base/error.h"

enum {
    EXIT_WRONG_CALL = 2
};

// Exactly one of the four pointers is set. It is written only if the flag is given.
typedef struct {
    const char *name; // with its dashes
    bool *on;
    const char **text;
    uint32_t *count;
    double *real;
    double min; // of a count or a real
    double max;
} Flag;

// `words` ends with NULL.
bool flags_read(const Flag *flags, size_t flag_count, char *const *words, Error *error);
