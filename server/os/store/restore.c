#include "server/os/store/restore.h"

#include "base/text.h"
#include "platform/file.h"
#include "server/os/store/backup_files.h"
#include "server/os/store/schema.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool check(const char *backup, Error *error) {
    sqlite3 *database = sql_connect(backup, SQLITE_OPEN_READONLY, error);
    size_t version;
    int64_t sound;
    bool usable = database && schema_read_version(database, embedded_migrations, &version, error) &&
                  (version > 0 || error_set(error, "it is empty")) &&
                  sql_integer(database, "SELECT integrity_check = 'ok' FROM pragma_integrity_check",
                              &sound, error) &&
                  (sound || error_set(error, "it is damaged"));
    sqlite3_close(database);
    return usable;
}

static bool move_if_present(const char *from, const char *to, Error *error) {
    return rename(from, to) == 0 || errno == ENOENT ||
           error_set(error, "cannot move %s to %s: %s", from, to, strerror(errno));
}

// It may be too damaged to copy, so its files move as they are. The WAL goes first: left behind by
// a crash here, it would be played into the backup.
static bool set_aside(const DataFolder *folder, char kept[PATH_MAX], Error *error) {
    kept[0] = '\0';
    if (access(folder->database, F_OK) != 0 && access(folder->wal, F_OK) != 0) {
        return true;
    }
    if (!backup_choose_path(folder, "before-restore", kept, error)) {
        return false;
    }
    data_folder_adopt(folder, folder->backups);
    char kept_wal[PATH_MAX];
    text_format(kept_wal, sizeof kept_wal, "%s-wal", kept);
    return move_if_present(folder->wal, kept_wal, error) &&
           move_if_present(folder->database, kept, error);
}

bool restore_backup(const DataFolder *folder, const char *backup, char kept[PATH_MAX],
                    Error *error) {
    char staged[PATH_MAX];
    text_format(staged, sizeof staged, "%s.restoring", folder->database);
    uint64_t size;
    if (!check(backup, error) || !backup_write(backup, staged, &size, error)) {
        return error_set(error, "cannot restore %s: %s", backup, error->message);
    }
    data_folder_adopt(folder, staged);
    if (!set_aside(folder, kept, error) || !move_if_present(staged, folder->database, error)) {
        unlink(staged);
        return false;
    }
    file_sync_folder_of(folder->database);
    return true;
}
