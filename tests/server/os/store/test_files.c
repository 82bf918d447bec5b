#include "base/text.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "server/os/limits.h"
#include "server/os/store/backup_files.h"
#include "server/os/store/backups.h"
#include "server/os/store/restore.h"
#include "tests/server/os/store/scratch_store.h"
#include "tests/support/suite.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MIGRATIONS_MAX 64

static ScratchStore store;
static Error error;
static uint64_t size;

static void set_up(void) {
    scratch_store_open(&store);
    scratch_store_run(store.database, "INSERT INTO pets VALUES (1, 'Rex', x'00000000')");
}

static void tear_down(void) {
    scratch_store_remove(&store);
}

typedef struct {
    char text[PATH_MAX];
} TestPath;

static TestPath in_folder(const char *name) {
    TestPath path;
    text_format(path.text, sizeof path.text, "%s/%s", store.folder.path, name);
    return path;
}

static int64_t integer_in(const char *pattern, const char *query) {
    glob_t found;
    ck_assert_int_eq(glob(in_folder(pattern).text, 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, 1);
    sqlite3 *database = sql_connect(found.gl_pathv[0], SQLITE_OPEN_READWRITE, NULL);
    int64_t value = scratch_store_integer(database, query);
    sqlite3_close(database);
    globfree(&found);
    return value;
}

static void close_database(void) {
    sqlite3_close(store.database);
    store.database = NULL;
}

// Opens it as a later release would, which has one more migration.
static bool reopen_with(const char *migration) {
    FileImage files[MIGRATIONS_MAX];
    size_t count = embedded_migrations.count;
    memcpy(files, embedded_migrations.files, count * sizeof *files);
    files[count] = (FileImage){"999_later.sql", migration, strlen(migration)};
    close_database();
    store.database = database_open(&store.folder, (FileSet){files, count + 1}, &store.log, &error);
    return store.database != NULL;
}

START_TEST(migrations_are_numbered_from_one_without_gaps) {
    for (size_t i = 0; i < embedded_migrations.count; i++) {
        ck_assert_uint_eq(strtoul(embedded_migrations.files[i].path, NULL, 10), i + 1);
    }
}

START_TEST(the_database_is_private_and_syncs_every_commit) {
    struct stat status;
    ck_assert(stat(store.folder.database, &status) == 0 && (status.st_mode & 077) == 0);
    ck_assert(stat(store.folder.wal, &status) == 0 && (status.st_mode & 077) == 0);
    ck_assert_int_eq(scratch_store_integer(store.database, "PRAGMA synchronous"), 2);
}

START_TEST(a_migration_is_preceded_by_a_backup) {
    ck_assert(reopen_with("DELETE FROM pets"));
    ck_assert_int_eq(integer_in("gatherd.db", "SELECT count(*) FROM pets"), 0);
    ck_assert_int_eq(integer_in("gatherd.db", "PRAGMA user_version"),
                     embedded_migrations.count + 1);
    ck_assert_int_eq(integer_in("backups/before-version-*", "SELECT count(*) FROM pets"), 1);
}

START_TEST(a_failed_migration_changes_nothing) {
    ck_assert(!reopen_with("DELETE FROM pets; DELETE FROM unicorns"));
    ck_assert(strstr(error.message, "999_later.sql failed: no such table: unicorns"));
    ck_assert_int_eq(integer_in("gatherd.db", "SELECT count(*) FROM pets"), 1);
    ck_assert_int_eq(integer_in("gatherd.db", "PRAGMA user_version"), embedded_migrations.count);
}

START_TEST(the_wal_shrinks_again_after_a_reader_has_held_it_back) {
    sqlite3 *reader = sql_connect(store.folder.database, SQLITE_OPEN_READONLY, NULL);
    scratch_store_run(reader, "BEGIN; SELECT count(*) FROM pets");
    scratch_store_run(store.database, "INSERT INTO deeds VALUES (1, 1, zeroblob(10000000), 0)");
    struct stat status;
    ck_assert(stat(store.folder.wal, &status) == 0 && status.st_size > WAL_SIZE_KEPT);
    sqlite3_close(reader);
    scratch_store_run(store.database, "UPDATE pets SET name = 'A'; UPDATE pets SET name = 'B'");
    ck_assert(stat(store.folder.wal, &status) == 0 && status.st_size <= WAL_SIZE_KEPT);
}

START_TEST(a_backup_has_what_is_committed_and_no_more) {
    scratch_store_run(store.database, "BEGIN; DELETE FROM pets");
    ck_assert(backup_write(store.folder.database, in_folder("copy.db").text, &size, &error));
    scratch_store_run(store.database, "COMMIT");
    ck_assert_int_eq(integer_in("copy.db*", "SELECT count(*) FROM pets"), 1);
    struct stat status;
    ck_assert(stat(in_folder("copy.db").text, &status) == 0 && (status.st_mode & 077) == 0);
    ck_assert_uint_eq(status.st_size, size);
}

START_TEST(a_backup_replaces_only_a_backup) {
    const char *source = store.folder.database;
    ck_assert(backup_write(source, in_folder("copy.db").text, &size, &error));
    ck_assert(backup_write(source, in_folder("copy.db").text, &size, &error));
    ck_assert(file_write(in_folder("notes.txt").text, "mine", 4, 0600, &error));
    static const char *const KEPT[] = {"notes.txt",      "gatherd.db",   "gatherd.db-wal",
                                       "gatherd.db-shm", "gatherd.lock", "."};
    for (size_t i = 0; i < COUNT_OF(KEPT); i++) {
        ck_assert_msg(!backup_write(source, in_folder(KEPT[i]).text, &size, &error), "%s", KEPT[i]);
    }
}

static bool has_backup(const char *name) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", store.folder.backups, name);
    return access(path, F_OK) == 0;
}

START_TEST(rotation_spares_the_newest_and_what_it_did_not_make) {
    static const char *const NAMES[] = {"backups/gatherd-20200101-000000.db",
                                        "backups/gatherd-20300101-000000.db",
                                        "backups/gatherd-20300102-000000.db",
                                        "backups/gatherd-20300103-000000.db",
                                        "backups/gatherd-20100101-000000.db.mine",
                                        "backups/before-version-4-20100101-000000.db",
                                        "backups/gatherd-20300104-000000.db.a1B2c3.partial"};
    ck_assert(file_make_folder(store.folder.backups, 0700, &error));
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        ck_assert(file_write(in_folder(NAMES[i]).text, "", 0, 0600, &error));
    }
    backup_remove_partial(&store.folder);
    backup_rotate(&store.folder, in_folder(NAMES[0]).text, 2);
    static const bool LEFT[] = {true, false, false, true, true, true, false};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        ck_assert_msg(has_backup(strchr(NAMES[i], '/') + 1) == LEFT[i], "%s", NAMES[i]);
    }
    ck_assert_int_eq(backup_latest_unix_s(&store.folder), 1893628800);
}

// Returns how many backups there are once those due at this time are made.
static size_t backups_at(Backups *backups, uint64_t now_us) {
    for (backups_update(backups, now_us); !jobs_are_idle(&backups->jobs);) {
        uv_run(backups->jobs.loop, UV_RUN_ONCE);
        backups_update(backups, now_us);
    }
    glob_t found = {0};
    glob(in_folder("backups/*").text, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

START_TEST(the_schedule_outlasts_a_restart_and_a_failure) {
    const uint64_t minute_us = 60 * US_PER_S;
    Settings settings = {.backup_interval_minutes = 60, .backups_kept = 3};
    uv_loop_t loop;
    uv_loop_init(&loop);
    Backups backups;
    uint64_t start_us = clock_monotonic_us();
    backups_init(&backups, &loop, &store.folder, &settings, store.log);
    ck_assert_uint_eq(backups_at(&backups, start_us), 0);

    ck_assert(file_write(store.folder.backups, "in the way", 10, 0600, &error));
    ck_assert_uint_eq(backups_at(&backups, start_us + 10 * minute_us), 0);
    ck_assert_uint_eq(backups.failures, 1);
    unlink(store.folder.backups);
    ck_assert_uint_eq(backups_at(&backups, start_us + 19 * minute_us), 0);
    ck_assert_uint_eq(backups_at(&backups, start_us + 20 * minute_us), 1);

    backups_init(&backups, &loop, &store.folder, &settings, store.log);
    ck_assert_uint_eq(backups_at(&backups, start_us + 50 * minute_us), 1);
    ck_assert_uint_eq(backups_at(&backups, start_us + 70 * minute_us), 2);
    settings.backup_interval_minutes = 0;
    ck_assert_uint_eq(backups_at(&backups, start_us + 900 * minute_us), 2);
    uv_loop_close(&loop);
}

START_TEST(a_restore_is_not_undone_by_the_wal_of_a_crash) {
    NoiseKeyPair before;
    ck_assert(database_read_identity(store.database, &before, &error));
    ck_assert(backup_write(store.folder.database, in_folder("copy.db").text, &size, &error));
    scratch_store_run(store.database, "INSERT INTO pets VALUES (2, 'Tom', x'00000000')");
    sqlite3_db_config(store.database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    close_database();

    char kept[PATH_MAX];
    ck_assert(restore_backup(&store.folder, in_folder("copy.db").text, kept, &error));
    store.database = database_open(&store.folder, embedded_migrations, &store.log, &error);
    NoiseKeyPair after;
    ck_assert(database_read_identity(store.database, &after, &error));
    ck_assert_mem_eq(&before, &after, sizeof after);
    ck_assert_int_eq(scratch_store_integer(store.database, "SELECT count(*) FROM pets"), 1);
    ck_assert_int_eq(integer_in("backups/before-restore-*.db", "SELECT count(*) FROM pets"), 2);
}

START_TEST(a_damaged_backup_is_not_restored) {
    TestPath copy = in_folder("copy.db");
    ck_assert(backup_write(store.folder.database, copy.text, &size, &error));
    close_database();
    char kept[PATH_MAX];
    const off_t sizes[] = {(off_t)size / 2, 50, 0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        ck_assert_int_eq(truncate(copy.text, sizes[i]), 0);
        ck_assert(!restore_backup(&store.folder, copy.text, kept, &error));
    }
    ck_assert_int_eq(integer_in("gatherd.db*", "SELECT count(*) FROM pets"), 1);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, migrations_are_numbered_from_one_without_gaps);
    tcase_add_test(tests, the_database_is_private_and_syncs_every_commit);
    tcase_add_test(tests, a_migration_is_preceded_by_a_backup);
    tcase_add_test(tests, a_failed_migration_changes_nothing);
    tcase_add_test(tests, the_wal_shrinks_again_after_a_reader_has_held_it_back);
    tcase_add_test(tests, a_backup_has_what_is_committed_and_no_more);
    tcase_add_test(tests, a_backup_replaces_only_a_backup);
    tcase_add_test(tests, rotation_spares_the_newest_and_what_it_did_not_make);
    tcase_add_test(tests, the_schedule_outlasts_a_restart_and_a_failure);
    tcase_add_test(tests, a_restore_is_not_undone_by_the_wal_of_a_crash);
    tcase_add_test(tests, a_damaged_backup_is_not_restored);
}
