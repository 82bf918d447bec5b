// Checks what the library's caller hands in, and reports failures to them.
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

// Whether a struct that starts with its `size` has a layout that this release knows. Nothing else
// in it may be read or written before this has said yes. So far each struct has had one layout.
#define RIG_CHECK_SIZE(Type, pointer, error)                                                       \
    rig_check_size((pointer)->size, sizeof(Type), #Type, error)
bool rig_check_size(uint32_t size, size_t known, const char *type, GatherRigError *error);

// A copy of a UTF-8 file that ends in a zero, with \n line ends and no byte order mark, or NULL.
// The caller frees it.
char *rig_read_text(const void *bytes, size_t size, GatherRigError *error);

// Accepts a player's height, or 0 for the default.
bool rig_check_height(float height_m, GatherRigError *error);
