// Finds the files of Web:sAssets that anyone may download.
#pragma once

#include "base/error.h"

#include <sys/stat.h>

// It changes whenever the file does: a stamp of its size and time, or a hash of its content.
typedef struct {
    char text[65];
} AssetVersion;

// The body of a response: `bytes`, or else an open file.
typedef struct {
    const uint8_t *bytes;
    int file;
    uint64_t size;
    const char *content_type;
    AssetVersion version; // empty if it has none
} Asset;

// Checks that the folder can be read, and that none of `secrets` lies in it. Those are paths, of
// which any may be empty.
bool assets_check_folder(const char *folder, const char *const *secrets, size_t secret_count,
                         Error *error);

// `path` is relative, decoded, and a stranger's. It finds only regular files of the types that a
// page uses, by names that start with no dot, and through no symbolic link.
bool assets_open(const char *folder, const char *path, Asset *asset);

void assets_close(Asset *asset);

// NULL for a type that is not served.
const char *assets_content_type(const char *path);

AssetVersion assets_version(const struct stat *status);
