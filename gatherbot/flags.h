// Reads a command's flags, as --name VALUE or --name=VALUE, from a table.
#pragma once

#include "base/error.h"
#include "gather/client.h"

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

// Reads a command's own flags and those that say how to reach a server, which set `server`,
// `password` and `flags` in `def`. `words` is the rest of argv after the command's name.
bool link_flags_read(const Flag *own, size_t own_count, char *const *words, GatherClientDef *def,
                     Error *error);
