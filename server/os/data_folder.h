// The folder that holds a world's state: the names in it, and the lock that keeps it to one
// process.
#pragma once

#include "base/error.h"

#include <limits.h>

#define DATA_FOLDER_LOCK "gatherd.lock"
#define DATA_FOLDER_DATE "%Y%m%d-%H%M%S" // in a backup's name, in UTC

// A file that is being written is named NAME.XXXXXX.partial.
#define DATA_FOLDER_PARTIAL ".partial"

// A zeroed one is closed. Its paths are absolute, and any thread may read them.
typedef struct {
    char path[PATH_MAX];
    char database[PATH_MAX];
    char wal[PATH_MAX];
    char shm[PATH_MAX];
    char backups[PATH_MAX]; // it may not exist yet
    char lock_path[PATH_MAX];

    bool is_open;
    int folder_lock;
    int file_lock;
    char holder[128];
    bool has_world; // by the word of the lock file
    bool is_taken;  // another process has the lock file
} DataFolder;

// Makes it if need be, locks it until it is closed or the process ends, and removes the partial
// files that a crash left behind.
bool data_folder_open(DataFolder *folder, const char *path, Error *error);
void data_folder_close(DataFolder *folder);

// Takes the lock file again if it has been removed or replaced, and then sets `relocked`.
bool data_folder_keep_lock(DataFolder *folder, bool *relocked, Error *error);

// Tells whoever is refused the lock a little more about us than our process id.
void data_folder_describe_holder(DataFolder *folder, const char *description);

// Records that the folder has a world, so that its loss is noticed even before the first backup.
void data_folder_note_world(DataFolder *folder);

// Finds a file which shows that the folder has held a world.
bool data_folder_find_world(const DataFolder *folder, char path[PATH_MAX]);

// Names a new file PREFIX-DATE.db in the folder of backups, which it makes.
bool data_folder_name_backup(const DataFolder *folder, const char *prefix, char path[PATH_MAX],
                             Error *error);

// Gives a file that root made to the folder's owner, who is to run the server.
void data_folder_adopt(const DataFolder *folder, const char *path);
