// The files of the page, which page/build.mk builds into gatherd.
#pragma once

#include "server/os/web/assets.h"

typedef struct {
    Asset asset;
    bool is_gzipped;
    bool is_immutable; // its name holds a hash of its content
} PageFile;

// `path` is a request's, such as "/".
bool page_find(const char *path, bool takes_gzip, PageFile *file);
