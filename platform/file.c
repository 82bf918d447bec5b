#include "platform/file.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(Error *error, const char *action, const char *path, int cause) {
    return error_set(error, "cannot %s %s: %s", action, path, strerror(cause));
}

static bool too_large(Error *error, const char *path, size_t size_max) {
    return error_set(error, "cannot read %s: it is larger than the limit of %zu bytes", path,
                     size_max);
}

// A pipe or a device has no size to ask for, so the limit is checked while reading as well.
static bool read_all(int file, const char *path, size_t size_max, Buffer *out, Error *error) {
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size > size_max) {
        return too_large(error, path, size_max);
    }
    for (size_t total = 0; total <= size_max;) {
        uint8_t chunk[65536];
        ssize_t size = read(file, chunk, sizeof chunk);
        if (size == 0) {
            return true;
        }
        if (size > 0) {
            buffer_append(out, chunk, (size_t)size);
            total += (size_t)size;
        } else if (errno != EINTR) {
            return fail(error, "read", path, errno);
        }
    }
    return too_large(error, path, size_max);
}

bool file_read(const char *path, size_t size_max, Buffer *out, Error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return fail(error, "read", path, errno);
    }
    bool done = read_all(file, path, size_max, out, error);
    close(file);
    return done;
}

static bool write_all(int file, const uint8_t *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, data + done, size - done);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += (size_t)MAX_OF(written, 0);
    }
    return true;
}

void file_sync_folder_of(const char *path) {
    char copy[PATH_MAX];
    text_copy(copy, sizeof copy, path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

bool file_write(const char *path, const void *data, size_t size, unsigned mode, Error *error) {
    char partial[PATH_MAX];
    if (!text_format(partial, sizeof partial, "%s.%ld.partial", path, (long)getpid())) {
        return fail(error, "write", path, ENAMETOOLONG);
    }
    unlink(partial);
    int file = open(partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0) {
        return fail(error, "write", path, errno);
    }
    bool done = write_all(file, data, size) && fsync(file) == 0 && rename(partial, path) == 0;
    int cause = errno;
    close(file);
    if (!done) {
        unlink(partial);
        return fail(error, "write", path, cause);
    }
    file_sync_folder_of(path);
    return true;
}

bool file_make_folder(const char *path, unsigned mode, Error *error) {
    char above[PATH_MAX];
    if (!text_copy(above, sizeof above, path)) {
        return fail(error, "make the folder", path, ENAMETOOLONG);
    }
    for (char *slash = strchr(above, '/'); slash; slash = strchr(slash + 1, '/')) {
        if (slash[strspn(slash, "/")] != '\0') {
            *slash = '\0';
            mkdir(above, 0755); // a failure here shows in the last step
            *slash = '/';
        }
    }
    if (mkdir(path, mode) == 0) {
        return true;
    }
    int cause = errno;
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        return true;
    }
    return fail(error, "make the folder", path, cause == EEXIST ? ENOTDIR : cause);
}
