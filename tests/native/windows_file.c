// The suites read their data with file_read, and platform/file.c is for POSIX alone.
#include "platform/file.h"

#ifdef _WIN32
#include <stdio.h>

bool file_read(const char *path, size_t size_max, Buffer *out, Error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return error_set(error, "cannot read %s", path);
    }
    uint8_t chunk[65536];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        buffer_append(out, chunk, size);
    }
    fclose(file);
    return out->size <= size_max || error_set(error, "%s is too large", path);
}
#endif
