// Who gatherview plays as. With no --key it keeps keys of its own in the user's state folder: one
// for each --name, and one for each gatherview that runs at the same time without a name.
#pragma once

#include "base/log.h"
#include "gatherbot/key_file.h"
#include "gatherview/options.h"

#include <limits.h>

typedef struct {
    KeyFile key;
    char path[PATH_MAX];
    bool pins;   // whether the server's key is checked and stored
    int lock_fd; // that keeps the key from another gatherview, or 0
    char default_name[sizeof "Visitor 12345"];
} Identity;

// `identity` starts zeroed, and borrows the options. Close it whatever this returns.
bool identity_open(Identity *identity, const ViewOptions *options, const Log *log, Error *error);
void identity_close(Identity *identity);

// Sets the server, the key and the pins, and a name if `def` has none.
void identity_apply(const Identity *identity, GatherClientDef *def);

// Call it on joining.
bool identity_pin(Identity *identity, const GatherClient *client, Error *error);
