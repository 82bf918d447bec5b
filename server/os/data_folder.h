// The folder that holds a world's state, and the lock that keeps it to one process.
#pragma once

#include "base/error.h"

#include <limits.h>

typedef struct {
    char path[PATH_MAX]; // absolute, as are the rest
    char database[PATH_MAX];
    char wal[PATH_MAX];
    char backups[PATH_MAX]; // it may not exist yet
    int lock;
} DataFolder;

// Makes it if need be, and locks it until it is closed or the process ends.
bool data_folder_open(DataFolder *folder, const char *path, Error *error);
void data_folder_close(DataFolder *folder);

// Tells whoever is refused the lock a little more about us than our process id.
void data_folder_describe_holder(const DataFolder *folder, const char *description);

// Gives a file that root made to the folder's owner, who is to run the server.
void data_folder_adopt(const DataFolder *folder, const char *path);
