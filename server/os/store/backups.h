// Backups of a running server: those that are asked for, those on the schedule, and their rotation.
//
// The wall clock only names them. The schedule runs on the world's uptime, and each rotating backup
// holds its own number, so a wrong date neither hurries one nor picks which is deleted.
#pragma once

#include "server/host/services.h"
#include "server/os/jobs.h"
#include "server/os/store/database.h"

// It borrows what it points to, and must not move.
typedef struct {
    const DataFolder *folder;
    const NoiseKeyPair *identity;
    const Settings *settings;
    Log log;
    Jobs jobs; // its owner updates them
    int64_t uptime_s;
    int64_t rotated_s; // the uptime of the last rotating backup; -1 if there is none
    int64_t not_before_s;
    int64_t last_unix_s; // of any backup; 0 if there has been none
    uint64_t failures;
} Backups;

void backups_init(Backups *backups, uv_loop_t *loop, const DataFolder *folder,
                  const Database *database, const Settings *settings, Log log);

// As Services.backup.
void backups_request(Backups *backups, const char *path, BackupDone *done, void *request);

// Starts a backup if one is due. Call it at least every second.
void backups_keep_schedule(Backups *backups, int64_t uptime_s);
