// Files held in memory: read from a folder, or built into the program by make/embed.mk.
#pragma once

#include "base/common.h"

typedef struct {
    const char *path; // from the set's folder, such as "items/tools.json"
    const void *data; // of an embedded file, followed by a zero byte
    size_t size;
} FileImage;

// An embedded set is sorted by path.
typedef struct {
    const FileImage *files;
    size_t count;
} FileSet;

// NULL if the set has no such file.
const FileImage *file_set_find(FileSet set, const char *path);
