// gatherd's command line.
#pragma once

#include "base/error.h"
#include "base/memory.h"

typedef enum {
    ACTION_SERVE,
    ACTION_CHECK,
    ACTION_RATES,
    ACTION_RESTORE,
    ACTION_HELP,
    ACTION_VERSION
} Action;

// The strings are the arguments' own, or the environment's. Those not given are NULL.
typedef struct {
    Action action;
    bool json;
    const char *config;
    ARRAY(const char *) assignments;
    const char *data_folder; // never NULL
    const char *content_folder;
    const char *password_file;
    const char *backup; // to restore
} Options;

// Free the options either way.
bool options_parse(Options *options, int count, char **arguments, Error *error);
void options_free(Options *options);

const char *options_help(void);
