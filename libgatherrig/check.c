#include "libgatherrig/check.h"

#include "base/text.h"
#include "libgatherrig/rig_limits.h"

#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DOS_END_OF_FILE '\x1a'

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

bool rig_check_size(uint32_t size, size_t known, const char *type, GatherRigError *error) {
    return size == known || rig_fail(error,
                                     "%s.size is %u, and libgatherrig " GATHER_VERSION
                                     " knows only %zu: set it to the struct's sizeof, and use a "
                                     "library as new as your headers",
                                     type, size, known);
}

char *rig_read_text(const void *bytes, size_t size, GatherRigError *error) {
    if (size > RIG_FILE_SIZE_MAX) {
        rig_fail(error, "the file is larger than %u MiB", RIG_FILE_SIZE_MAX >> 20);
        return NULL;
    }
    if (!text_is_valid(bytes, size)) {
        rig_fail(error, "the file has no GLB header, and is not UTF-8 text; save it as UTF-8");
        return NULL;
    }
    const char *file = bytes;
    size_t mark = strlen(BYTE_ORDER_MARK);
    size_t start = size >= mark && memcmp(file, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
    size -= size > 0 && file[size - 1] == DOS_END_OF_FILE;
    if (start == size) {
        rig_fail(error, "the file is empty");
        return NULL;
    }
    char *text = rig_allocate(size + 1, 1, error);
    for (size_t from = start, to = 0; from < size && text; from++) {
        if (file[from] != '\n' || from == 0 || file[from - 1] != '\r') {
            text[to++] = (char)(file[from] == '\r' ? '\n' : file[from]);
        }
    }
    return text;
}

bool rig_check_height(float height_m, GatherRigError *error) {
    return height_m == 0 || (height_m >= RIG_HEIGHT_MIN_M && height_m <= RIG_HEIGHT_MAX_M) ||
           rig_fail(error, "the height must be from %g to %g m", RIG_HEIGHT_MIN_M,
                    RIG_HEIGHT_MAX_M);
}
