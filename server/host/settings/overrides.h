// The settings that were changed while the server ran. They are stored, and lie over the file's.
//
// They also lie over the command line that they were made under. A --set that has changed since
// is newer, and wins. So does a secret that has changed anywhere, since it was changed to shut
// someone out. Secrets are stored as hashes.
#pragma once

#include "protocol/cipher.h"
#include "server/host/access/password.h"
#include "server/host/settings.h"
#include "server/journal/journal.h"

typedef struct {
    Settings *in_force;
    Settings base; // what would be in force with nothing stored
    bool stored[SETTINGS_MAX];
    Journal *journal;
} Overrides;

void overrides_load(Overrides *overrides, Settings *in_force, Journal *journal, RowSource stored,
                    Entropy *entropy, const Log *log);

bool overrides_set(Overrides *overrides, const Setting *setting, const char *value, Error *error);
// `base` is the hash of the value that it hides.
void overrides_set_secret(Overrides *overrides, const Setting *setting, PasswordHash value,
                          PasswordHash base);
bool overrides_unset(Overrides *overrides, const Setting *setting, Error *error);

// Takes a new base, and says in `notes` what in it is not in force, and why.
void overrides_rebase(Overrides *overrides, const Settings *base, Buffer *notes);
