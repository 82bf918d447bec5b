// The settings file, in INI form.
#pragma once

#include "server/host/settings.h"

#define SETTINGS_FILE_SIZE_MAX ((size_t)1024 * 1024)

// Every problem goes to `problems` as an error or a warning that starts with `path` and the line.
// Returns false if there was an error.
bool settings_read_file(Settings *settings, const char *path, const void *file, size_t size,
                        const Log *problems);
