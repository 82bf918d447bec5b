// A program's input and output as lines. It cuts a script, or what someone types, into lines
// however it arrives; they end in \n, \r\n or \r.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <cjson/cJSON.h>

// Set `length_max`, and zero the rest.
typedef struct {
    size_t length_max;
    Buffer bytes;
    size_t taken; // of `bytes`, by earlier lines
    bool ended;
    bool too_long;     // the line under way is being thrown away
    bool after_return; // the last line ended in \r
    uint64_t number;   // of the last line, from 1
} Lines;

typedef enum {
    LINES_LINE,
    LINES_BAD,     // a line was skipped, and the error says why
    LINES_WAITING, // for more input
    LINES_END
} LinesResult;

void lines_free(Lines *lines);

void lines_add(Lines *lines, const void *bytes, size_t size);
void lines_end(Lines *lines);

// Reads once, and adds that. An error ends the input.
void lines_read(Lines *lines, int descriptor);

// The line has no line end or byte order mark, and lasts until more is added.
LinesResult lines_next(Lines *lines, const char **line, Error *error);

// Whether a console passes over it: it is blank, or starts with #.
bool lines_is_remark(const char *line);

// Prints it on standard output as one line, and deletes it.
void lines_print_json(cJSON *json);
