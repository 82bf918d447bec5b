#include "libgatherrig/fail.h"

#include "base/text.h"
#include "libgatherrig/limits.h"

#include <stdlib.h>

bool rig_fail(GatherRigError *error, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        text_vformat(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool rig_fail_memory(GatherRigError *error) {
    return rig_fail(error, "out of memory");
}

void *rig_allocate(size_t count, size_t size, GatherRigError *error) {
    void *block = calloc(MAX_OF(count, 1), size);
    if (!block) {
        rig_fail_memory(error);
    }
    return block;
}

bool rig_copy_name(char out[GATHERRIG_NAME_SIZE], const char *name, const char *what,
                   GatherRigError *error) {
    if (!name || !name[0]) {
        return rig_fail(error, "%s is empty", what);
    }
    return text_copy(out, GATHERRIG_NAME_SIZE, name) ||
           rig_fail(error, "%s is longer than %d bytes: \"%s...\"", what, GATHERRIG_NAME_SIZE - 1,
                    out);
}

bool rig_check_height(float height_m, GatherRigError *error) {
    return height_m == 0 || (height_m >= RIG_HEIGHT_MIN_M && height_m <= RIG_HEIGHT_MAX_M) ||
           rig_fail(error, "the height must be from %g to %g m", RIG_HEIGHT_MIN_M,
                    RIG_HEIGHT_MAX_M);
}
