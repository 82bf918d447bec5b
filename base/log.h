// Log lines, handed to whoever owns the output. Control characters are spelt out on the way, so
// a caller may put a user's text in a line as it is.
#pragma once

#include "base/common.h"

#define LOG_LINE_SIZE 1024

typedef enum {
    LOG_LEVEL_ERROR,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_INFO,
    LOG_LEVEL_DEBUG
} LogLevel;

// What a line is about, for searching the journal. Leave out what does not apply.
typedef struct {
    const char *event; // a stable word, such as "join"
    uint32_t player_id;
    const char *address;
} LogFields;

// A zeroed Log discards everything.
typedef struct {
    void (*write)(void *context, LogLevel level, const LogFields *fields, const char *line);
    void *context;
} Log;

void log_event(const Log *log, LogLevel level, LogFields fields, const char *format, ...)
    PRINTF_LIKE(4, 5);

// A line with no fields.
void log_line(const Log *log, LogLevel level, const char *format, ...) PRINTF_LIKE(3, 4);
