// The reader of each format. Each fills in an empty skeleton, which the caller destroys either way.
#pragma once

#include "base/buffer.h"
#include "libgatherrig/skeleton/skeleton.h"

// Appends a text file to `text` as UTF-8. The caller frees `text` either way.
bool reader_decode_text(const void *bytes, size_t size, Buffer *text, GatherRigError *error);

// It cuts `text` up.
bool tsv_read(char *text, GatherRigSkeleton *skeleton, GatherRigError *error);

bool gltf_read_skeleton(const void *bytes, size_t size, GatherRigResolver *resolver, void *user,
                        GatherRigSkeleton *skeleton, GatherRigError *error);
