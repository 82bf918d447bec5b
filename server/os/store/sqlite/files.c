#include "server/os/store/sqlite/files.h"

#include "base/text.h"
#include "platform/file.h"
#include "server/os/store/database.h"
#include "server/os/store/sqlite/tables.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <netinet/in.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

enum {
    // Fields of the header of an SQLite file.
    HEADER_WRITE_VERSION_AT = 18, // 1 in rollback mode, 2 in WAL mode
    HEADER_APPLICATION_ID_AT = 68,
    HEADER_SIZE = 100,

    VERSION_WITH_KEY = 3,

    // The spread keeps apart two restores of one backup that know nothing of each other.
    PLAYER_IDS_SKIPPED_MIN = 1000000,
    PLAYER_IDS_SKIPPED_SPREAD = 4000000
};

typedef struct {
    char text[PATH_MAX];
} Path;

static Path with_suffix(const char *path, const char *suffix) {
    Path result;
    text_format(result.text, sizeof result.text, "%s%s", path, suffix);
    return result;
}

// -1 if there is no such file.
static off_t size_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

// --- What a file holds. ---

// Closing any descriptor of a file drops the whole process's locks on it, so this is never called
// on a file that SQLite has open.
static bool read_header(const char *path, uint8_t header[HEADER_SIZE], Error *error) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t size = file < 0 ? -1 : read(file, header, HEADER_SIZE);
    bool whole = size == HEADER_SIZE || error_set(error, "%s",
                                                  size < 0    ? strerror(errno)
                                                  : size == 0 ? "it is empty"
                                                              : "it is cut short");
    if (file >= 0) {
        close(file);
    }
    return whole;
}

bool files_is_in_wal_mode(sqlite3 *connection) {
    sqlite3_file *file = NULL;
    uint8_t version = 0;
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file && file->pMethods &&
           file->pMethods->xRead(file, &version, 1, HEADER_WRITE_VERSION_AT) == SQLITE_OK &&
           version == 2;
}

static bool read_key(sqlite3 *connection, WorldInfo *info, Error *error) {
    sqlite3_stmt *select = sql_prepare(connection, error, "SELECT secret_key FROM server_key");
    if (!select) {
        return false;
    }
    info->has_key =
        sqlite3_step(select) == SQLITE_ROW && sqlite3_column_bytes(select, 0) == NOISE_KEY_SIZE;
    if (info->has_key) {
        memcpy(info->secret_key, sqlite3_column_blob(select, 0), NOISE_KEY_SIZE);
    }
    return sqlite3_finalize(select) == SQLITE_OK || sql_fail(connection, error);
}

static bool read_info(sqlite3 *connection, WorldInfo *info, Error *error) {
    int64_t stamp[3];
    if (!sql_integers(connection,
                      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
                      "FROM pragma_application_id, pragma_user_version",
                      stamp, 3, error)) {
        return false;
    }
    bool is_blank = stamp[0] == 0 && stamp[1] == 0 && stamp[2] == 0;
    if (!is_blank && (stamp[0] != FILES_APPLICATION_ID || stamp[1] < 1)) {
        return error_set(error, "it is another program's database");
    }
    *info = (WorldInfo){.version = (size_t)stamp[1]};
    int64_t state[3] = {0};
    bool readable =
        info->version < VERSION_WITH_KEY ||
        (read_key(connection, info, error) &&
         sql_integers(connection,
                      "SELECT max(id) FROM (SELECT last_id AS id FROM account_ids "
                      "UNION SELECT max(player_id) FROM accounts)",
                      &info->last_player_id, 1, error) &&
         (info->version < FILES_VERSION_WITH_STATE ||
          sql_integers(connection, "SELECT uptime_s, backup_number, needs_wal FROM store_state",
                       state, 3, error)));
    info->uptime_s = state[0];
    info->backup_number = state[1];
    info->needs_wal = state[2] != 0;
    // A newer release may keep these elsewhere, and is refused for its version.
    return readable || info->version > embedded_migrations.count;
}

// Version 3 does not record whether it needs its WAL. But a server removes that only after folding
// it in, so a file is whole if it still stands in its data folder, or among that one's backups.
static bool is_where_a_server_left_it(const char *path) {
    Path copy = with_suffix(path, "");
    const char *folder = dirname(copy.text);
    bool lost_wal =
        size_of(with_suffix(path, "-shm").text) >= 0 && size_of(with_suffix(path, "-wal").text) < 0;
    return !lost_wal && (size_of(with_suffix(folder, "/" DATA_FOLDER_LOCK).text) >= 0 ||
                         size_of(with_suffix(folder, "/../" DATA_FOLDER_LOCK).text) >= 0);
}

static bool fail_as_incomplete(Error *error) {
    return error_set(error,
                     "it may be incomplete, since its newest changes were in a -wal file that "
                     "is not whole beside it (to go without them, run: sqlite3 FILE 'PRAGMA "
                     "journal_mode = DELETE'); put that file back");
}

static bool check_world(sqlite3 *connection, const char *path, bool is_copy, bool has_wal,
                        WorldInfo *info, Error *error) {
    if (!read_info(connection, info, error)) {
        return false;
    }
    if (info->version < FILES_VERSION_WITH_STATE) {
        info->needs_wal = !has_wal && !is_where_a_server_left_it(path);
    }
    info->is_copy = is_copy;
    info->needs_wal &= !is_copy;
    // With a WAL it is what a crash in the middle of a checkpoint leaves, and a start must take it.
    if (info->needs_wal && !has_wal) {
        return fail_as_incomplete(error);
    }
    return info->version > 0 || error_set(error, "it is empty");
}

sqlite3 *files_open_world(const char *name, SqlAccess access, WorldInfo *info, Error *error) {
    // These come first, since SQLite would delete the WAL of an empty file, and would play any WAL
    // into a copy that was put beside it.
    uint8_t header[HEADER_SIZE] = {0};
    char path[PATH_MAX];
    if (!read_header(name, header, error) ||
        !(realpath(name, path) || error_set(error, "%s", strerror(errno)))) {
        return NULL;
    }
    bool is_copy = header[HEADER_WRITE_VERSION_AT] == 1;
    bool has_wal = size_of(with_suffix(path, "-wal").text) > 0;
    if (is_copy && has_wal) {
        error_set(error, "it is a backup, and the -wal file beside it is another database's");
        return NULL;
    }
    // A look at the file alone leaves no -wal or -shm beside one that is refused.
    bool alone = !has_wal && size_of(with_suffix(path, "-journal").text) <= 0;
    sqlite3 *connection = sql_connect(path, alone ? SQL_READ_ALONE : access, error);
    if (!connection) {
        return NULL;
    }
    sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_wal, NULL);
    if (!check_world(connection, path, is_copy, has_wal, info, error)) {
        sqlite3_close(connection);
        return NULL;
    }
    if (alone && access == SQL_WRITE) {
        sqlite3_close(connection);
        return sql_connect(path, SQL_WRITE, error);
    }
    return connection;
}

bool files_check_version(const WorldInfo *info, FileSet migrations, Error *error) {
    return info->version <= migrations.count ||
           error_set(error,
                     "a newer release wrote it (its version is %zu, and this release knows %zu), "
                     "so upgrade gatherd",
                     info->version, migrations.count);
}

static bool has_identity(sqlite3 *connection, const NoiseKeyPair *identity, WorldInfo *info,
                         Error *error) {
    return read_info(connection, info, error) &&
           ((info->has_key &&
             sodium_memcmp(info->secret_key, identity->secret_key, NOISE_KEY_SIZE) == 0) ||
            error_set(error, "the database has been replaced by another world's"));
}

bool files_is_backup_of(const char *path, const NoiseKeyPair *identity, WorldInfo *info) {
    sqlite3 *connection = sql_connect(path, SQL_READ_ALONE, NULL);
    bool is_ours = connection && has_identity(connection, identity, info, NULL);
    sqlite3_close(connection);
    return is_ours;
}

// --- Copies. ---

static bool fail_to_write(Error *error) {
    bool forbidden = errno == EROFS || errno == EACCES;
    return error_set(error, "%s%s", strerror(errno),
                     forbidden ? "; the server writes it, and may be confined to its data folder: "
                                 "back up without a name, and copy that file"
                               : "");
}

// Makes an empty, private file that end_partial will turn into `path`. Returns its descriptor.
static int begin_partial(const char *path, Path *partial, Error *error) {
    *partial = with_suffix(path, ".XXXXXX" DATA_FOLDER_PARTIAL);
    int file = mkostemps(partial->text, (int)strlen(DATA_FOLDER_PARTIAL), O_CLOEXEC);
    if (file < 0) {
        fail_to_write(error);
    }
    return file;
}

static bool end_partial(int file, const Path *partial, const char *path, bool written,
                        Error *error) {
    bool done =
        written && ((fsync(file) == 0 && rename(partial->text, path) == 0) || fail_to_write(error));
    close(file);
    if (done) {
        file_sync_folder_of(path);
    } else {
        unlink(partial->text);
    }
    return done;
}

// No copy that we write holds a plain password, in a row or in a page that once held the row.
static bool hash_password(sqlite3 *connection, Error *error) {
    bool was_plain;
    return tables_hash_password(connection, &was_plain, error) &&
           (!was_plain || sql_run(connection, error, "VACUUM"));
}

static bool finish_copy(const char *path, long long backup_number, Error *error) {
    sqlite3 *copy = sql_connect(path, SQL_WRITE, error);
    bool done =
        copy && sql_run(copy, error, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF") &&
        hash_password(copy, error) &&
        (backup_number == 0 ||
         sql_run(copy, error, "UPDATE store_state SET backup_number = %lld", backup_number));
    sqlite3_close(copy);
    return done;
}

bool files_copy(sqlite3 *source, const char *path, int64_t backup_number, Error *error) {
    Path partial;
    int file = begin_partial(path, &partial, error);
    return file >= 0 && end_partial(file, &partial, path,
                                    sql_run(source, error, "VACUUM INTO %Q", partial.text) &&
                                        finish_copy(partial.text, backup_number, error),
                                    error);
}

static bool is_in_use(const DataFolder *folder, const struct stat *target) {
    static const char *const SUFFIXES[] = {"", "-wal", "-shm"};
    for (size_t i = 0; i < COUNT_OF(SUFFIXES); i++) {
        struct stat status;
        if (stat(with_suffix(folder->database, SUFFIXES[i]).text, &status) == 0 &&
            status.st_dev == target->st_dev && status.st_ino == target->st_ino) {
            return true;
        }
    }
    return false;
}

static bool is_backup(const char *path) {
    uint8_t header[HEADER_SIZE] = {0};
    uint32_t id = htonl(FILES_APPLICATION_ID);
    return read_header(path, header, NULL) && header[HEADER_WRITE_VERSION_AT] == 1 &&
           memcmp(header + HEADER_APPLICATION_ID_AT, &id, sizeof id) == 0;
}

static bool may_replace(const DataFolder *folder, const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return true;
    }
    if (S_ISDIR(status.st_mode)) {
        return error_set(error, "it is a folder; name a file in it");
    }
    return (S_ISREG(status.st_mode) && !is_in_use(folder, &status) &&
            (status.st_size == 0 || is_backup(path))) ||
           error_set(error, "it exists, and is not a backup; choose another name");
}

bool files_back_up(const DataFolder *folder, const NoiseKeyPair *identity, const char *path,
                   int64_t backup_number, Error *error) {
    sqlite3 *source =
        may_replace(folder, path, error) ? sql_connect(folder->database, SQL_READ, error) : NULL;
    bool done = source && has_identity(source, identity, &(WorldInfo){0}, error) &&
                files_copy(source, path, backup_number, error);
    sqlite3_close(source);
    return done || error_set(error, "cannot write %s: %s", path, error->message);
}

// --- Restoring. ---

static bool set_last_player_id(sqlite3 *connection, long long id, Error *error) {
    return sql_run(connection, error, "REPLACE INTO account_ids VALUES (1, %lld)", id);
}

bool files_skip_player_ids(sqlite3 *connection, const WorldInfo *info, Error *error) {
    int64_t skipped = PLAYER_IDS_SKIPPED_MIN + randombytes_uniform(PLAYER_IDS_SKIPPED_SPREAD);
    int64_t left = MAX_OF((int64_t)UINT32_MAX - info->last_player_id, 0);
    return set_last_player_id(connection, info->last_player_id + MIN_OF(skipped, left / 2), error);
}

static bool copy_if_sound(const char *backup, const char *staged, WorldInfo *info, Error *error) {
    sqlite3 *source = files_open_world(backup, SQL_READ, info, error);
    int64_t sound;
    bool done = source && files_check_version(info, embedded_migrations, error) &&
                (!info->needs_wal || fail_as_incomplete(error)) &&
                sql_integers(source, "SELECT integrity_check = 'ok' FROM pragma_integrity_check",
                             &sound, 1, error) &&
                (sound || error_set(error, "it is damaged")) &&
                files_copy(source, staged, 0, error);
    sqlite3_close(source);
    return done;
}

// Makes the folder's database whole by itself, so that one rename can replace it. One that cannot
// be read is left as it is, and `info` is then zeroed.
static bool fold_wal(const DataFolder *folder, WorldInfo *info, Error *error) {
    sqlite3 *old = files_open_world(folder->database, SQL_WRITE, info, NULL);
    bool is_folded = old && sql_run(old, error, "PRAGMA journal_mode = DELETE");
    int code = old ? sqlite3_errcode(old) : SQLITE_OK;
    if (is_folded) {
        hash_password(old, NULL); // one that is too damaged for this is still to be kept
    }
    sqlite3_close(old);
    if (!is_folded) {
        *info = (WorldInfo){0};
    }
    return code == SQLITE_OK || code == SQLITE_CORRUPT ||
           error_set(error, "cannot replace %s: %s%s", folder->database, error->message,
                     code == SQLITE_BUSY ? "; close the program that has it open" : "");
}

// Only the same world's own database, if it is the later one, knows every id that was given out.
static bool make_ready(const char *staged, WorldInfo backup, const WorldInfo *old, Error *error) {
    bool is_same_world = old->has_key && backup.has_key &&
                         sodium_memcmp(old->secret_key, backup.secret_key, NOISE_KEY_SIZE) == 0;
    bool knows_all = is_same_world && !old->is_copy && old->uptime_s >= backup.uptime_s &&
                     old->last_player_id >= backup.last_player_id;
    if (is_same_world) {
        backup.last_player_id = MAX_OF(backup.last_player_id, old->last_player_id);
    }
    sqlite3 *connection = sql_connect(staged, SQL_WRITE, error);
    bool done = connection &&
                (knows_all ? set_last_player_id(connection, backup.last_player_id, error)
                           : files_skip_player_ids(connection, &backup, error)) &&
                (backup.version < FILES_VERSION_WITH_STATE ||
                 sql_run(connection, error, "UPDATE store_state SET needs_wal = 0")) &&
                sql_run(connection, error, "PRAGMA journal_mode = WAL");
    sqlite3_close(connection);
    return done;
}

static bool copy_bytes(const DataFolder *folder, const char *from, const char *to, Error *error) {
    if (size_of(from) < 0) {
        return true;
    }
    Path partial;
    int file = begin_partial(to, &partial, error);
    if (file < 0) {
        return false;
    }
    uv_fs_t request;
    int status = uv_fs_copyfile(NULL, &request, from, partial.text, UV_FS_COPYFILE_FICLONE, NULL);
    uv_fs_req_cleanup(&request);
    data_folder_adopt(folder, partial.text);
    return end_partial(file, &partial, to,
                       status == 0 || error_set(error, "%s", uv_strerror(status)), error);
}

// It may be too damaged to read, so its bytes are copied, with any WAL that could not be folded in.
static bool keep_old(const DataFolder *folder, char kept[PATH_MAX], Error *error) {
    if (size_of(folder->database) <= 0 && size_of(folder->wal) <= 0) {
        return true;
    }
    bool named = data_folder_name_backup(folder, "before-restore", kept, error);
    return (named && copy_bytes(folder, folder->wal, with_suffix(kept, "-wal").text, error) &&
            copy_bytes(folder, folder->database, kept, error)) ||
           error_set(error, "cannot keep the old database as %s: %s", kept, error->message);
}

// The old world is in its place until the rename, and the new one from then on.
static bool swap_in(DataFolder *folder, const char *staged, Error *error) {
    data_folder_adopt(folder, staged);
    bool cleared = (unlink(folder->wal) == 0 || errno == ENOENT) &&
                   (unlink(folder->shm) == 0 || errno == ENOENT);
    file_sync_folder_of(folder->database);
    if (!cleared || rename(staged, folder->database) != 0) {
        return error_set(error, "cannot replace %s: %s", folder->database, strerror(errno));
    }
    file_sync_folder_of(folder->database);
    data_folder_note_world(folder);
    return true;
}

bool files_restore(DataFolder *folder, const char *backup, char kept[PATH_MAX], Error *error) {
    kept[0] = '\0';
    Path source;
    Path among_backups = with_suffix(with_suffix(folder->backups, "/").text, backup);
    if (!realpath(backup, source.text) &&
        (errno != ENOENT || backup[0] == '/' || !realpath(among_backups.text, source.text))) {
        return error_set(error, "cannot restore %s: %s", backup, strerror(errno));
    }
    // What a restore that crashed has left would be taken for a part of this one's file.
    static const char *const STAGED[] = {".restoring-journal", ".restoring-wal", ".restoring-shm"};
    for (size_t i = 0; i < COUNT_OF(STAGED); i++) {
        unlink(with_suffix(folder->database, STAGED[i]).text);
    }
    Path staged = with_suffix(folder->database, ".restoring");
    WorldInfo restored = {0};
    WorldInfo old = {0};
    bool done = (copy_if_sound(source.text, staged.text, &restored, error) ||
                 error_set(error, "cannot restore %s: %s", backup, error->message)) &&
                fold_wal(folder, &old, error) && make_ready(staged.text, restored, &old, error) &&
                keep_old(folder, kept, error) && swap_in(folder, staged.text, error);
    unlink(staged.text);
    return done;
}
