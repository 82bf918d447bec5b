#include "server/os/data_folder.h"

#include "base/text.h"
#include "platform/clock.h"
#include "platform/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// The lock file's second line. Its first describes the holder.
#define WORLD_LINE "This folder holds a world.\n"

enum {
    NAME_ROOM = 128, // for the longest name that we put after the folder's
    LOCK_TEXT_SIZE = 256
};

// Sets `path` to an entry of the folder whose name fits the pattern.
static bool find_entry(const char *folder, const char *pattern, char path[PATH_MAX]) {
    DIR *entries = opendir(folder);
    bool found = false;
    for (const struct dirent *entry; entries && !found && (entry = readdir(entries));) {
        found = fnmatch(pattern, entry->d_name, 0) == 0 &&
                text_format(path, PATH_MAX, "%s/%s", folder, entry->d_name);
    }
    if (entries) {
        closedir(entries);
    }
    return found;
}

static void remove_partial_files(const char *folder) {
    char path[PATH_MAX];
    while (find_entry(folder, "*.db*.??????" DATA_FOLDER_PARTIAL "*", path) && unlink(path) == 0) {
    }
}

// --- The lock. ---

static void read_lock_text(const DataFolder *folder, char text[LOCK_TEXT_SIZE]) {
    int file = open(folder->lock_path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, text, LOCK_TEXT_SIZE - 1);
    text[MAX_OF(size, 0)] = '\0';
    if (file >= 0) {
        close(file);
    }
}

static void write_lock_text(const DataFolder *folder) {
    char text[LOCK_TEXT_SIZE];
    text_format(text, sizeof text, "process %ld, %s\n%s", (long)getpid(), folder->holder,
                folder->has_world ? WORLD_LINE : "");
    size_t size = strlen(text);
    // On a full disk the lock still holds; only the next server's message is poorer.
    IGNORE_RESULT(pwrite(folder->file_lock, text, size, 0));
    IGNORE_RESULT(ftruncate(folder->file_lock, (off_t)size));
}

static bool name_holder(DataFolder *folder, Error *error) {
    char holder[LOCK_TEXT_SIZE];
    read_lock_text(folder, holder);
    holder[strcspn(holder, "\n")] = '\0';
    folder->is_taken = true;
    return error_set(error,
                     "the data folder %s is in use by another gatherd (%s); stop that one, or "
                     "choose another folder with --data-dir",
                     folder->path, holder[0] ? holder : "which has not given its name");
}

static bool not_writable(Error *error, const char *cause) {
    return error_set(error, "%s; choose a folder that this user may write with --data-dir", cause);
}

static bool lock_file(DataFolder *folder, Error *error) {
    int file = open(folder->lock_path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    bool locked = false;
    if (file < 0 || access(folder->path, W_OK) != 0) {
        error_set(error, "cannot write in the data folder %s: %s", folder->path, strerror(errno));
        not_writable(error, error->message);
    } else if (flock(file, LOCK_EX | LOCK_NB) == 0) {
        locked = true;
    } else if (errno == EWOULDBLOCK) {
        name_holder(folder, error);
    } else {
        error_set(error, "cannot lock %s: %s", folder->lock_path, strerror(errno));
    }
    int unwanted = locked ? folder->file_lock : file;
    if (unwanted >= 0) {
        close(unwanted);
    }
    if (locked) {
        folder->file_lock = file;
        data_folder_adopt(folder, folder->lock_path);
    }
    return locked;
}

// A folder opens only for reading, so it takes only a shared lock: each server sets one, and then
// looks for another's. It is not flock's, on which a client with its key file here would wait.
static bool is_marked_by_another(int folder) {
    struct flock ours = {.l_type = F_RDLCK};
    struct flock other = {.l_type = F_WRLCK};
    return fcntl(folder, F_OFD_SETLK, &ours) == 0 && fcntl(folder, F_OFD_GETLK, &other) == 0 &&
           other.l_type != F_UNLCK;
}

// The folder itself is locked, since nobody can delete that as stale. The file is locked too: it
// names the holder, and a network file system may lock nothing else.
static bool lock(DataFolder *folder, Error *error) {
    folder->folder_lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->folder_lock >= 0 && is_marked_by_another(folder->folder_lock)) {
        return name_holder(folder, error);
    }
    if (!lock_file(folder, error)) {
        return false;
    }
    char text[LOCK_TEXT_SIZE];
    read_lock_text(folder, text);
    folder->has_world = strstr(text, WORLD_LINE) != NULL;
    data_folder_describe_holder(folder, "not serving");
    return true;
}

bool data_folder_keep_lock(DataFolder *folder, bool *relocked, Error *error) {
    struct stat held;
    struct stat named;
    if (fstat(folder->file_lock, &held) == 0 && stat(folder->lock_path, &named) == 0 &&
        held.st_dev == named.st_dev && held.st_ino == named.st_ino) {
        return true;
    }
    if (!lock_file(folder, error)) {
        return false;
    }
    write_lock_text(folder);
    *relocked = true;
    return true;
}

void data_folder_describe_holder(DataFolder *folder, const char *description) {
    text_copy(folder->holder, sizeof folder->holder, description);
    write_lock_text(folder);
}

// --- The folder. ---

bool data_folder_open(DataFolder *folder, const char *path, Error *error) {
    *folder = (DataFolder){.folder_lock = -1, .file_lock = -1};
    if (!file_make_folder(path, 0700, error)) {
        return not_writable(error, error->message);
    }
    errno = ENAMETOOLONG;
    if (!realpath(path, folder->path) || strlen(folder->path) > PATH_MAX - NAME_ROOM) {
        return error_set(error, "cannot use the data folder %s: %s", path, strerror(errno));
    }
    text_format(folder->database, PATH_MAX, "%s/gatherd.db", folder->path);
    // SQLite keeps these two beside the file itself, wherever a link to it may be.
    char target[PATH_MAX];
    const char *database = realpath(folder->database, target) ? target : folder->database;
    text_format(folder->wal, PATH_MAX, "%s-wal", database);
    text_format(folder->shm, PATH_MAX, "%s-shm", database);
    text_format(folder->backups, PATH_MAX, "%s/backups", folder->path);
    text_format(folder->lock_path, PATH_MAX, "%s/" DATA_FOLDER_LOCK, folder->path);
    folder->is_open = true;
    if (!lock(folder, error)) {
        data_folder_close(folder);
        return false;
    }
    remove_partial_files(folder->path);
    remove_partial_files(folder->backups);
    return true;
}

// The lock file stays: removing it would let two processes lock two different files.
void data_folder_close(DataFolder *folder) {
    if (folder->is_open && folder->file_lock >= 0) {
        close(folder->file_lock);
    }
    if (folder->is_open && folder->folder_lock >= 0) {
        close(folder->folder_lock);
    }
    folder->is_open = false;
}

void data_folder_note_world(DataFolder *folder) {
    folder->has_world = true;
    write_lock_text(folder);
}

bool data_folder_find_world(const DataFolder *folder, char path[PATH_MAX]) {
    return find_entry(folder->backups, "*.db*", path) ||
           find_entry(folder->path, "gatherd*.db*", path) ||
           (folder->has_world && text_copy(path, PATH_MAX, folder->lock_path));
}

bool data_folder_name_backup(const DataFolder *folder, const char *prefix, char path[PATH_MAX],
                             Error *error) {
    time_t when = (time_t)clock_unix_s();
    do {
        struct tm parts;
        char date[32];
        strftime(date, sizeof date, DATA_FOLDER_DATE, gmtime_r(&when, &parts));
        text_format(path, PATH_MAX, "%s/%s-%s.db", folder->backups, prefix, date);
        when++;
    } while (access(path, F_OK) == 0);
    if (!file_make_folder(folder->backups, 0700, error)) {
        return false;
    }
    data_folder_adopt(folder, folder->backups);
    return true;
}

void data_folder_adopt(const DataFolder *folder, const char *path) {
    struct stat status;
    if (geteuid() == 0 && stat(folder->path, &status) == 0) {
        IGNORE_RESULT(lchown(path, status.st_uid, status.st_gid));
    }
}
