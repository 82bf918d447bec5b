#include "server/os/store/backups.h"

#include "base/memory.h"
#include "base/text.h"
#include "platform/clock.h"
#include "server/os/limits.h"
#include "server/os/store/backup_files.h"

#include <inttypes.h>
#include <stdlib.h>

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

static void write_backup(Job *job) {
    BackupJob *backup = (BackupJob *)job;
    const DataFolder *folder = backup->backups->folder;
    bool named = backup->kept == 0 ||
                 backup_choose_path(folder, BACKUP_ROTATING, backup->path, &backup->error);
    backup->written =
        named && backup_write(folder->database, backup->path, &backup->size, &backup->error);
    if (backup->written && backup->kept > 0) {
        backup_rotate(folder, backup->path, backup->kept);
    }
}

static void finish_backup(Job *job) {
    BackupJob *backup = (BackupJob *)job;
    Backups *backups = backup->backups;
    if (backup->written) {
        backups->last_unix_s = clock_unix_s();
    }
    if (backup->written && backup->kept > 0) {
        backups->scheduled_from_us = (int64_t)backups->now_us;
        backups->not_before_us = 0;
    }
    backup->done(backup->request, backup->path, backup->size,
                 backup->written ? NULL : backup->error.message);
    free(backup);
}

void backups_request(Backups *backups, const char *path, BackupDone *done, void *request) {
    BackupJob *backup = memory_alloc(1, sizeof *backup);
    *backup = (BackupJob){.job = {.work = write_backup, .finish = finish_backup},
                          .backups = backups,
                          .done = done,
                          .request = request};
    if (!path) {
        backup->kept = MAX_OF(backups->settings->backups_kept, 1);
    } else if (path[0] == '/') {
        text_copy(backup->path, sizeof backup->path, path);
    } else {
        text_format(backup->path, sizeof backup->path, "%s/%s", backups->folder->path, path);
    }
    jobs_add(&backups->jobs, &backup->job);
}

static void on_scheduled_done(void *request, const char *path, uint64_t size, const char *failure) {
    Backups *backups = request;
    LogFields fields = {.event = "backup"};
    if (failure) {
        backups->failures++;
        backups->not_before_us = backups->now_us + BACKUP_RETRY_S * US_PER_S;
        log_event(&backups->log, LOG_LEVEL_ERROR, fields,
                  "the scheduled backup failed, and is tried again in %d minutes: %s",
                  BACKUP_RETRY_S / 60, failure);
    } else {
        log_event(&backups->log, LOG_LEVEL_INFO, fields, "backed up to %s (%" PRIu64 " KiB)", path,
                  size / 1024);
    }
}

void backups_init(Backups *backups, uv_loop_t *loop, const DataFolder *folder,
                  const Settings *settings, Log log) {
    backup_remove_partial(folder);
    int64_t latest_unix_s = backup_latest_unix_s(folder);
    int64_t age_s = MAX_OF(clock_unix_s() - latest_unix_s, 0);
    uint64_t now_us = clock_monotonic_us();
    *backups = (Backups){.folder = folder,
                         .settings = settings,
                         .log = log,
                         .jobs.loop = loop,
                         .scheduled_from_us = (int64_t)now_us - age_s * (int64_t)US_PER_S,
                         .not_before_us = now_us + BACKUP_AFTER_START_S * US_PER_S,
                         .last_unix_s = latest_unix_s};
}

void backups_update(Backups *backups, uint64_t now_us) {
    backups->now_us = now_us;
    jobs_update(&backups->jobs);
    int64_t interval_us = (int64_t)(backups->settings->backup_interval_minutes * US_PER_S * 60);
    if (interval_us > 0 && now_us >= backups->not_before_us &&
        (int64_t)now_us >= backups->scheduled_from_us + interval_us &&
        jobs_are_idle(&backups->jobs)) {
        backups_request(backups, NULL, on_scheduled_done, backups);
    }
}
