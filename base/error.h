// Why something failed, in words for a person.
#pragma once

#include "base/common.h"

typedef struct {
    char message[512];
} Error;

// Returns false, for `return error_set(...)`. `error` may be NULL, and an argument may be its own
// message.
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
