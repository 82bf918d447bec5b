// Reports a failure to the library's caller.
#pragma once

#include "base/common.h"
#include "gatherrig/types.h"

// Both return false, for `return fail(...)`.
bool fail(GatherRigError *error, const char *format, ...) PRINTF_LIKE(2, 3);
bool fail_memory(GatherRigError *error);

// Zeroed memory, or NULL and the error.
void *allocate_or_fail(size_t count, size_t size, GatherRigError *error);

// Copies the name of an anchor, an item or a part. `what` says which, if it is empty or too long.
bool copy_name_or_fail(char out[GATHERRIG_NAME_SIZE], const char *name, const char *what,
                       GatherRigError *error);

// Accepts a player's height, or 0 for the default.
bool check_height_or_fail(float height_m, GatherRigError *error);
