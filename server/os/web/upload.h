// A fitted item on its way into Web:sAssets. It can land only in that folder's `fitted`, so no
// original is ever replaced. Whether its sender may write is for the caller to check.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <limits.h>

#define UPLOAD_FOLDER "fitted/"

// A zeroed one expects nothing.
typedef struct {
    char name[NAME_MAX + 1];
    size_t size; // that was announced
    Buffer body;
} Upload;

// `path` is within the assets, and `length` is the Content-Length. Both are the sender's.
bool upload_start(Upload *upload, const char *path, const char *length, Error *error);

// Returns false for more than was announced.
bool upload_add(Upload *upload, const void *bytes, size_t size);

// Whether all of it has come, and is one GLB.
bool upload_check(const Upload *upload, Error *error);

// Creates or replaces the file, whole or not at all.
bool upload_save(const Upload *upload, const char *assets_folder, Error *error);

void upload_end(Upload *upload);
