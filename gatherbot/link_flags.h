// The flags that say how to reach a server, which both commands take.
#pragma once

#include "gather/client.h"
#include "gatherbot/flags.h"

// Reads a command's own flags together with these, and sets `server`, `password` and `flags` in
// `def`.
bool link_flags_read(const Flag *own, size_t own_count, char *const *words, GatherClientDef *def,
                     Error *error);
