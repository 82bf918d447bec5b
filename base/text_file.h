// Text files, as editors save them.
//
// This is the one part of base that needs utf8proc. Programs link it; the two libraries do not.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

// Appends the file to `out` with \n line ends, and without its byte order mark if it has one. It
// must be UTF-8: no other encoding can be told from its neighbours, and a wrong guess garbles names
// and passwords. The caller frees `out` either way.
bool text_file_decode(const void *file, size_t size, Buffer *out, Error *error);

// Makes one line of decoded text, with a space between its lines and no blanks around them. Lines
// that start with # are left out.
void text_file_join_lines(const char *text, Buffer *out);
