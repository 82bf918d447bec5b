#include "tests/support/suite.h"

#include <stdio.h>
#include <unistd.h>

bool test_data_path(const char *name, char *path, size_t path_size) {
    snprintf(path, path_size, "../shared/data/%s", name);
    if (access(path, R_OK) != 0) {
        fprintf(stderr, "skipped: %s is not here\n", path);
        return false;
    }
    return true;
}
