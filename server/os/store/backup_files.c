#include "server/os/store/backup_files.h"

#include "base/text.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "server/os/store/schema.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define DATE_FORMAT "%Y%m%d-%H%M%S"
#define PARTIAL_SUFFIX ".partial"

// Fields of the header of an SQLite file.
enum {
    HEADER_WRITE_VERSION_AT = 18, // 1 in a backup; 2 in a server's database, which has a WAL
    HEADER_APPLICATION_ID_AT = 68,
    HEADER_SIZE = 100
};

static bool is_backup(const char *path) {
    uint8_t header[HEADER_SIZE];
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    bool whole = fread(header, sizeof header, 1, file) == 1;
    fclose(file);
    uint32_t id = htonl(SCHEMA_APPLICATION_ID);
    return whole && header[HEADER_WRITE_VERSION_AT] == 1 &&
           memcmp(header + HEADER_APPLICATION_ID_AT, &id, sizeof id) == 0;
}

// Closing any descriptor of a file drops the whole process's locks on it, so the files that SQLite
// has open are known by their inodes and never opened here.
static bool is_in_use(const char *source, const struct stat *target) {
    static const char *const SUFFIXES[] = {"", "-wal", "-shm"};
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++) {
        char path[PATH_MAX];
        struct stat status;
        text_format(path, sizeof path, "%s%s", source, SUFFIXES[i]);
        if (stat(path, &status) == 0 && status.st_dev == target->st_dev &&
            status.st_ino == target->st_ino) {
            return true;
        }
    }
    return false;
}

static bool may_replace(const char *source, const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return true;
    }
    if (S_ISDIR(status.st_mode)) {
        return error_set(error, "it is a folder; name a file in it");
    }
    if (!S_ISREG(status.st_mode) || is_in_use(source, &status) ||
        (status.st_size > 0 && !is_backup(path))) {
        return error_set(error, "it exists, and is not a backup; choose another name");
    }
    return true;
}

static bool vacuum_into(const char *source, const char *path, Error *error) {
    sqlite3 *database = sql_connect(source, SQLITE_OPEN_READONLY, error);
    sqlite3_stmt *vacuum = database ? sql_prepare(database, "VACUUM INTO ?", error) : NULL;
    bool done = vacuum && sqlite3_bind_text(vacuum, 1, path, -1, SQLITE_STATIC) == SQLITE_OK &&
                sql_step(vacuum, error);
    sqlite3_finalize(vacuum);
    sqlite3_close(database);
    return done;
}

static bool fail_by_errno(Error *error) {
    bool forbidden = errno == EROFS || errno == EACCES;
    return error_set(error, "%s%s", strerror(errno),
                     forbidden ? "; the server writes it, and may be confined to its data folder: "
                                 "back up without a name, and copy that file"
                               : "");
}

static bool write_through_partial(const char *source, const char *path, uint64_t *size,
                                  Error *error) {
    char partial[PATH_MAX];
    if (!text_format(partial, sizeof partial, "%s%s.XXXXXX" PARTIAL_SUFFIX,
                     path[0] == '/' ? "" : "./", path)) {
        return error_set(error, "%s", strerror(ENAMETOOLONG));
    }
    int file = mkostemps(partial, (int)strlen(PARTIAL_SUFFIX), O_CLOEXEC);
    if (file < 0) {
        return fail_by_errno(error);
    }
    bool done = vacuum_into(source, partial, error) &&
                ((fsync(file) == 0 && rename(partial, path) == 0) || fail_by_errno(error));
    *size = (uint64_t)lseek(file, 0, SEEK_END);
    close(file);
    if (!done) {
        unlink(partial);
        return false;
    }
    file_sync_folder_of(path);
    return true;
}

bool backup_write(const char *source, const char *path, uint64_t *size, Error *error) {
    return (may_replace(source, path, error) && write_through_partial(source, path, size, error)) ||
           error_set(error, "cannot write %s: %s", path, error->message);
}

bool backup_choose_path(const DataFolder *folder, const char *prefix, char path[PATH_MAX],
                        Error *error) {
    for (time_t when = (time_t)clock_unix_s();; when++) {
        struct tm parts;
        char date[32];
        strftime(date, sizeof date, DATE_FORMAT, gmtime_r(&when, &parts));
        text_format(path, PATH_MAX, "%s/%s-%s.db", folder->backups, prefix, date);
        if (access(path, F_OK) != 0) {
            return file_make_folder(folder->backups, 0700, error);
        }
    }
}

// Returns 0 for a name that is not exactly that of a rotating backup.
static int64_t date_of(const char *name) {
    struct tm parts = {0};
    const char *rest = strptime(name, BACKUP_ROTATING "-" DATE_FORMAT ".db", &parts);
    return rest && *rest == '\0' ? timegm(&parts) : 0;
}

static int is_rotating(const struct dirent *entry) {
    return date_of(entry->d_name) != 0;
}

static void remove_backup(const DataFolder *folder, const char *name) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", folder->backups, name);
    unlink(path);
}

void backup_rotate(const DataFolder *folder, const char *newest, size_t kept) {
    struct dirent **entries = NULL;
    int count = scandir(folder->backups, &entries, is_rotating, alphasort);
    // After the clock has stepped back, the newest does not have the latest date.
    const char *spared = strrchr(newest, '/') + 1;
    for (int i = 0, left = count; i < count; i++) {
        if ((size_t)left > kept && strcmp(entries[i]->d_name, spared) != 0) {
            remove_backup(folder, entries[i]->d_name);
            left--;
        }
        free(entries[i]);
    }
    free(entries);
}

int64_t backup_latest_unix_s(const DataFolder *folder) {
    int64_t latest = 0;
    DIR *backups = opendir(folder->backups);
    if (backups) {
        for (const struct dirent *entry; (entry = readdir(backups));) {
            latest = MAX_OF(latest, date_of(entry->d_name));
        }
        closedir(backups);
    }
    return latest;
}

void backup_remove_partial(const DataFolder *folder) {
    DIR *backups = opendir(folder->backups);
    if (backups) {
        for (const struct dirent *entry; (entry = readdir(backups));) {
            if (fnmatch("*.db.??????" PARTIAL_SUFFIX "*", entry->d_name, 0) == 0) {
                remove_backup(folder, entry->d_name);
            }
        }
        closedir(backups);
    }
}
