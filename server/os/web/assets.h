// Finds the files of Web:sAssets that anyone may download.
#pragma once

#include "base/error.h"

typedef struct {
    int file; // the caller closes it
    uint64_t size;
    const char *content_type;
    char etag[64]; // with its quotes; it changes whenever the file does
} Asset;

// Checks that the folder can be read, and that none of `secrets` lies in it. Those are paths, of
// which any may be empty.
bool assets_check_folder(const char *folder, const char *const *secrets, size_t secret_count,
                         Error *error);

// `path` is relative, decoded, and a stranger's. It finds only regular files of the types that a
// page uses, by names that start with no dot, and through no symbolic link.
bool assets_open(const char *folder, const char *path, Asset *asset);
