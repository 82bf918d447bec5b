// Which server gatherctl talks to.
#pragma once

#include "base/error.h"

#include <limits.h>

typedef struct {
    char path[PATH_MAX];
} Folder;

// With neither flag, it is the first of $GATHERD_DATA_DIR, a server in ./gatherd-data, the
// installed server, and the one installed world that is running.
bool folder_choose(const char *data_dir, const char *world, Folder *folder, Error *error);
