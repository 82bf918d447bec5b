#include "server/os/data_folder.h"

#include "base/text.h"
#include "platform/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NAME_ROOM = 128, // for the longest name that we put after the folder's
    HOLDER_SIZE = 256
};

static bool not_writable(Error *error, const char *cause) {
    return error_set(error, "%s; choose a folder that this user may write with --data-dir", cause);
}

static bool name_holder(const DataFolder *folder, Error *error) {
    char holder[HOLDER_SIZE] = "";
    ssize_t size = pread(folder->lock, holder, sizeof holder - 1, 0);
    holder[strcspn(holder, "\n")] = '\0';
    return error_set(error,
                     "the data folder %s is in use by another gatherd (%s); stop that one, or "
                     "choose another folder with --data-dir",
                     folder->path, size > 0 ? holder : "just starting");
}

static bool lock(DataFolder *folder, Error *error) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/gatherd.lock", folder->path);
    folder->lock = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (folder->lock < 0 || access(folder->path, W_OK) != 0) {
        error_set(error, "cannot write in the data folder %s: %s", folder->path, strerror(errno));
        return not_writable(error, error->message);
    }
    if (flock(folder->lock, LOCK_EX | LOCK_NB) != 0) {
        return errno == EWOULDBLOCK ? name_holder(folder, error)
                                    : error_set(error, "cannot lock %s: %s", path, strerror(errno));
    }
    data_folder_adopt(folder, path);
    data_folder_describe_holder(folder, "not serving");
    return true;
}

bool data_folder_open(DataFolder *folder, const char *path, Error *error) {
    folder->lock = -1;
    if (!file_make_folder(path, 0700, error)) {
        return not_writable(error, error->message);
    }
    errno = ENAMETOOLONG;
    if (!realpath(path, folder->path) || strlen(folder->path) > PATH_MAX - NAME_ROOM) {
        return error_set(error, "cannot use the data folder %s: %s", path, strerror(errno));
    }
    text_format(folder->database, sizeof folder->database, "%s/gatherd.db", folder->path);
    text_format(folder->wal, sizeof folder->wal, "%s-wal", folder->database);
    text_format(folder->backups, sizeof folder->backups, "%s/backups", folder->path);
    if (!lock(folder, error)) {
        data_folder_close(folder);
        return false;
    }
    return true;
}

// The file stays: removing it would let two processes lock two different files.
void data_folder_close(DataFolder *folder) {
    if (folder->lock >= 0) {
        close(folder->lock);
        folder->lock = -1;
    }
}

void data_folder_describe_holder(const DataFolder *folder, const char *description) {
    char holder[HOLDER_SIZE];
    text_format(holder, sizeof holder, "process %ld, %s\n", (long)getpid(), description);
    size_t size = strlen(holder);
    // On a full disk the lock still holds; only the next server's message is poorer.
    IGNORE_RESULT(pwrite(folder->lock, holder, size, 0));
    IGNORE_RESULT(ftruncate(folder->lock, (off_t)size));
}

void data_folder_adopt(const DataFolder *folder, const char *path) {
    struct stat status;
    if (geteuid() == 0 && stat(folder->path, &status) == 0) {
        IGNORE_RESULT(lchown(path, status.st_uid, status.st_gid));
    }
}
