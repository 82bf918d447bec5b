#include "server/os/store/backups.h"

#include "base/memory.h"
#include "base/text.h"
#include "platform/clock.h"
#include "server/os/store/sqlite/files.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define ROTATING_PREFIX "gatherd"

enum {
    RETRY_S = 600,
    AFTER_START_S = 60 // so that a crash loop cannot rotate the good backups away
};

typedef struct {
    char name[64];
    int64_t number; // 0 in those of version 3, which go by their dates
    int64_t unix_s;
    int64_t uptime_s;
} RotatingBackup;

typedef ARRAY(RotatingBackup) Rotation;

typedef struct {
    Job job;
    Backups *backups;
    char path[PATH_MAX];
    size_t kept; // 0 unless it is a rotating one
    BackupDone *done;
    void *request;

    bool written;
    uint64_t size;
    Error error;
} BackupJob;

static int compare_oldest_first(const void *left, const void *right) {
    const RotatingBackup *a = left;
    const RotatingBackup *b = right;
    int64_t order = a->number != b->number ? a->number - b->number : a->unix_s - b->unix_s;
    return (order > 0) - (order < 0);
}

// This world's rotating backups, oldest first. A file is among them only if both its name and its
// contents say so: one that is another world's, or that cannot be read, is never ours to delete.
static Rotation list_rotation(const Backups *backups) {
    Rotation rotation = {0};
    DIR *folder = opendir(backups->folder->backups);
    if (!folder) {
        return rotation;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct tm date = {0};
        const char *rest =
            strptime(entry->d_name, ROTATING_PREFIX "-" DATA_FOLDER_DATE ".db", &date);
        char path[PATH_MAX];
        text_format(path, sizeof path, "%s/%s", backups->folder->backups, entry->d_name);
        WorldInfo info;
        if (rest && *rest == '\0' && files_is_backup_of(path, backups->identity, &info)) {
            RotatingBackup backup = {"", info.backup_number, timegm(&date), info.uptime_s};
            text_copy(backup.name, sizeof backup.name, entry->d_name);
            ARRAY_PUSH(&rotation, backup);
        }
    }
    closedir(folder);
    if (rotation.count > 0) {
        qsort(rotation.items, rotation.count, sizeof *rotation.items, compare_oldest_first);
    }
    return rotation;
}

static bool write_and_rotate(BackupJob *job) {
    const DataFolder *folder = job->backups->folder;
    Rotation older = list_rotation(job->backups);
    int64_t number = older.count > 0 ? older.items[older.count - 1].number + 1 : 1;
    bool written = data_folder_name_backup(folder, ROTATING_PREFIX, job->path, &job->error) &&
                   files_back_up(folder, job->backups->identity, job->path, number, &job->error);
    for (size_t i = 0; written && older.count - i >= job->kept; i++) {
        char path[PATH_MAX];
        text_format(path, sizeof path, "%s/%s", folder->backups, older.items[i].name);
        unlink(path);
    }
    free(older.items);
    return written;
}

static void write_backup(Job *work) {
    BackupJob *job = (BackupJob *)work;
    const Backups *backups = job->backups;
    job->written = job->kept > 0 ? write_and_rotate(job)
                                 : files_back_up(backups->folder, backups->identity, job->path, 0,
                                                 &job->error);
    struct stat status;
    job->size = job->written && stat(job->path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static void finish_backup(Job *work) {
    BackupJob *job = (BackupJob *)work;
    Backups *backups = job->backups;
    if (job->written) {
        backups->last_unix_s = clock_unix_s();
    }
    if (job->written && job->kept > 0) {
        backups->rotated_s = backups->uptime_s;
        backups->not_before_s = 0;
    }
    job->done(job->request, job->path, job->size, job->written ? NULL : job->error.message);
    free(job);
}

static bool is_in_folder(const Backups *backups) {
    return backups->settings->database[0] == '\0';
}

void backups_request(Backups *backups, const char *path, BackupDone *done, void *request) {
    if (!is_in_folder(backups)) {
        done(request, "", 0,
             "this world is in PostgreSQL, whose worlds are backed up all together, with pg_dump "
             "or pg_basebackup");
        return;
    }
    BackupJob *job = memory_alloc(1, sizeof *job);
    *job = (BackupJob){.job = {.work = write_backup, .finish = finish_backup},
                       .backups = backups,
                       .done = done,
                       .request = request};
    if (!path) {
        job->kept = MAX_OF(backups->settings->backups_kept, 1);
    } else if (path[0] == '/') {
        text_copy(job->path, sizeof job->path, path);
    } else {
        text_format(job->path, sizeof job->path, "%s/%s", backups->folder->path, path);
    }
    jobs_add(&backups->jobs, &job->job);
}

static void on_scheduled_done(void *request, const char *path, uint64_t size, const char *failure) {
    Backups *backups = request;
    LogFields fields = {.event = "backup"};
    if (failure) {
        backups->failures++;
        backups->not_before_s = backups->uptime_s + RETRY_S;
        log_event(&backups->log, LOG_LEVEL_ERROR, fields,
                  "the scheduled backup failed, and is tried again in %d minutes: %s", RETRY_S / 60,
                  failure);
    } else {
        log_event(&backups->log, LOG_LEVEL_INFO, fields, "backed up to %s (%" PRIu64 " KiB)", path,
                  size / 1024);
    }
}

void backups_init(Backups *backups, uv_loop_t *loop, const DataFolder *folder,
                  const Database *database, const Settings *settings, Log log) {
    int64_t uptime_s = database_uptime_at_open_s(database);
    *backups = (Backups){.folder = folder,
                         .identity = database_identity(database),
                         .settings = settings,
                         .log = log,
                         .jobs.loop = loop,
                         .uptime_s = uptime_s,
                         .rotated_s = -1,
                         .not_before_s = uptime_s + AFTER_START_S};
    Rotation rotation = is_in_folder(backups) ? list_rotation(backups) : (Rotation){0};
    if (rotation.count > 0) {
        const RotatingBackup *newest = &rotation.items[rotation.count - 1];
        backups->last_unix_s = newest->unix_s;
        // After a restore, the newest may be of a time that the world has not yet reached again.
        backups->rotated_s = newest->uptime_s <= uptime_s ? newest->uptime_s : -1;
    }
    free(rotation.items);
}

void backups_keep_schedule(Backups *backups, int64_t uptime_s) {
    backups->uptime_s = uptime_s;
    int64_t interval_s = (int64_t)backups->settings->backup_interval_minutes * 60;
    bool is_due = backups->rotated_s < 0 || uptime_s >= backups->rotated_s + interval_s;
    if (is_in_folder(backups) && interval_s > 0 && is_due && uptime_s >= backups->not_before_s &&
        jobs_are_idle(&backups->jobs)) {
        backups_request(backups, NULL, on_scheduled_done, backups);
    }
}
