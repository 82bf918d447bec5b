#include "base/file_set.h"

#include <string.h>

const FileImage *file_set_find(FileSet set, const char *path) {
    for (size_t i = 0; i < set.count; i++) {
        if (strcmp(set.files[i].path, path) == 0) {
            return &set.files[i];
        }
    }
    return NULL;
}
