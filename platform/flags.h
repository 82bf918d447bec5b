// A program's options as a table, read by getopt_long: --name VALUE or --name=VALUE.
#pragma once

#include "base/error.h"
#include "base/memory.h"

enum {
    EXIT_WRONG_CALL = 2
};

// Its owner frees `items`.
typedef ARRAY(const char *) FlagList;

// Exactly one of the five pointers is set. It is written only if the flag is given.
typedef struct {
    const char *name; // with its dashes
    bool *on;
    const char **text;
    FlagList *list; // for one that may be repeated
    uint32_t *count;
    double *real;
    double min; // of a count or a real
    double max;
    char letter;  // of its short form, if it has one
    bool is_path; // a text that may be neither empty nor given twice
} Flag;

// Reads up to the first word that is no option, or past `--`, and leaves `*words` there. The words
// end with NULL.
bool flags_read(const Flag *flags, size_t flag_count, char *const **words, Error *error);

// Every word must be an option.
bool flags_read_all(const Flag *flags, size_t flag_count, char *const *words, Error *error);
