// Backups of a running server: those that are asked for, and those on the schedule.
#pragma once

#include "server/host/services.h"
#include "server/os/data_folder.h"
#include "server/os/jobs.h"

// It borrows what it points to, and must not move.
typedef struct {
    const DataFolder *folder;
    const Settings *settings;
    Log log;
    Jobs jobs;
    uint64_t now_us;
    // The schedule runs on the monotonic clock, from the last rotating backup.
    int64_t scheduled_from_us; // before the clock's zero, if that backup is older than the boot
    uint64_t not_before_us;
    int64_t last_unix_s; // of any backup; 0 if there has been none
    uint64_t failures;
} Backups;

void backups_init(Backups *backups, uv_loop_t *loop, const DataFolder *folder,
                  const Settings *settings, Log log);

// As Services.backup.
void backups_request(Backups *backups, const char *path, BackupDone *done, void *request);

// Answers the backup that has ended, and starts one that is due. Call it at least every second.
void backups_update(Backups *backups, uint64_t now_us);
