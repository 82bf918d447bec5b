// Whole files, for programs. Each error names the path and the cause.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

// Appends the file to `out`, which the caller frees either way.
bool file_read(const char *path, size_t size_max, Buffer *out, Error *error);

// Creates or replaces the file, whole or not at all, and waits until it is on disk.
bool file_write(const char *path, const void *data, size_t size, unsigned mode, Error *error);

// A new name is durable only once its folder is. Not every file system can sync one, so this
// reports nothing.
void file_sync_folder_of(const char *path);

// Makes the folder, and those above it, where they are missing.
bool file_make_folder(const char *path, unsigned mode, Error *error);
