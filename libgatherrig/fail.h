// Reports a failure to the library's caller.
#pragma once

#include "base/common.h"
#include "gatherrig/types.h"

// Both return false, for `return rig_fail(...)`.
bool rig_fail(GatherRigError *error, const char *format, ...) PRINTF_LIKE(2, 3);
bool rig_fail_memory(GatherRigError *error);

// Zeroed memory, or NULL and the error.
void *rig_allocate(size_t count, size_t size, GatherRigError *error);

// Copies the name of an anchor, an item or a part. `what` says which, if it is empty or too long.
bool rig_copy_name(char out[GATHERRIG_NAME_SIZE], const char *name, const char *what,
                   GatherRigError *error);

// Accepts a player's height, or 0 for the default.
bool rig_check_height(float height_m, GatherRigError *error);
