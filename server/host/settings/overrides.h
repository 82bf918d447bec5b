// The settings that were changed while the server ran. They are stored, and lie over the file's.
//
// They also lie over the command line that they were made under. A --set that has changed since
// is newer, and wins.
#pragma once

#include "server/host/settings.h"
#include "server/journal/journal.h"

typedef struct {
    Settings *in_force;
    Settings base; // what would be in force with nothing stored
    bool stored[SETTINGS_MAX];
    Journal *journal;
} Overrides;

void overrides_load(Overrides *overrides, Settings *in_force, Journal *journal, RowSource stored,
                    const Log *log);

bool overrides_set(Overrides *overrides, const Setting *setting, const char *value, Error *error);
bool overrides_unset(Overrides *overrides, const Setting *setting, Error *error);

// Takes a new base, and says in `notes` what in it is not in force, and why.
void overrides_rebase(Overrides *overrides, const Settings *base, Buffer *notes);
