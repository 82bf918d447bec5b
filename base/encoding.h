// Text files as editors save them.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

// Appends the file to `out` as UTF-8 with \n line ends and no byte order mark. It reads UTF-8 and
// UTF-16 of either order, with or without a mark, and Windows-1252 where the bytes are not UTF-8.
// It fails on what is not text, and when memory runs out; the caller frees `out` either way.
bool encoding_to_utf8(const void *file, size_t size, Buffer *out, Error *error);
