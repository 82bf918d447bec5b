// Cuts what is read from a descriptor into lines. A zeroed Lines is at the start of its input.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum {
    LINE_LENGTH_MAX = 1 << 20
};

typedef struct {
    Buffer bytes;
    size_t taken; // of `bytes`, by earlier lines
    bool ended;
    bool too_long;   // the line under way is being thrown away
    uint64_t number; // of the last line, from 1
} Lines;

typedef enum {
    LINES_LINE,
    LINES_BAD,     // a line was skipped, and the error says why
    LINES_WAITING, // for lines_read
    LINES_END
} LinesResult;

void lines_free(Lines *lines);

// Reads once. An error ends the input.
void lines_read(Lines *lines, int descriptor);

// The line has no line end or byte order mark, and lasts until the next read.
LinesResult lines_next(Lines *lines, const char **line, Error *error);
