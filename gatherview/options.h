// gatherview's command line.
#pragma once

#include "base/error.h"

// The strings are those of argv and of the environment. One that was not given is NULL.
typedef struct {
    const char *server;
    const char *bind;
    bool open_to_network; // `bind` is not a loopback address
    int port;
    bool port_given; // if not, any free port will do when the default is taken
    const char *assets;
    const char *name;
    const char *key;
    const char *password;
    const char *invite;
    const char *avatar;
    bool verbose;
    bool help;
    bool version;
} ViewOptions;

extern const char VIEW_OPTIONS_HELP[];

bool view_options_parse(ViewOptions *options, int argc, char **argv, Error *error);
