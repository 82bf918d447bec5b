#include "platform/file.h"
#include "server/os/store/sqlite/files.h"
#include "tests/server/os/store/scratch_store.h"
#include "tests/support/suite.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static ScratchStore store;

static void set_up(void) {
    scratch_store_create(&store);
    database_start(store.database);
    scratch_store_run(store.sql, "INSERT INTO pets VALUES (1, 'Rex', x'00000000')");
}

static void tear_down(void) {
    scratch_store_remove(&store);
}

static bool back_up(const char *name) {
    return files_back_up(&store.folder, database_identity(store.database),
                         scratch_store_path(&store, name).text, 0, &store.error);
}

static bool restore(const char *name) {
    char kept[PATH_MAX];
    scratch_store_close(&store);
    return files_restore(&store.folder, scratch_store_path(&store, name).text, kept, &store.error);
}

static int64_t pets_in(const char *pattern) {
    return scratch_store_integer_in(&store, pattern, "SELECT count(*) FROM pets");
}

static int64_t last_player_id(void) {
    return scratch_store_integer_in(&store, "gatherd.db", "SELECT last_id FROM account_ids");
}

START_TEST(a_backup_is_private_and_has_what_is_committed_and_no_more) {
    scratch_store_run(store.sql, "BEGIN; DELETE FROM pets");
    ck_assert(back_up("copy.db"));
    scratch_store_run(store.sql, "COMMIT");
    ck_assert_int_eq(pets_in("copy.db*"), 1);
    struct stat status;
    ck_assert(stat(scratch_store_path(&store, "copy.db").text, &status) == 0);
    ck_assert_int_eq(status.st_mode & 077, 0);
}

START_TEST(a_backup_replaces_only_a_backup) {
    ck_assert(back_up("copy.db") && back_up("copy.db"));
    ck_assert(file_write(scratch_store_path(&store, "notes.txt").text, "mine", 4, 0600, NULL));
    static const char *const KEPT[] = {"notes.txt",      "gatherd.db",   "gatherd.db-wal",
                                       "gatherd.db-shm", "gatherd.lock", "."};
    for (size_t i = 0; i < COUNT_OF(KEPT); i++) {
        ck_assert_msg(!back_up(KEPT[i]), "%s", KEPT[i]);
    }
}

START_TEST(a_damaged_backup_is_not_restored) {
    ck_assert(back_up("copy.db"));
    static const off_t SIZES[] = {20480, 50, 0};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        ck_assert_int_eq(truncate(scratch_store_path(&store, "copy.db").text, SIZES[i]), 0);
        ck_assert(!restore("copy.db"));
    }
    ck_assert_int_eq(pets_in("gatherd.db*"), 1);
}

START_TEST(a_database_too_damaged_to_read_is_kept_and_replaced) {
    ck_assert(back_up("copy.db"));
    scratch_store_close(&store);
    ck_assert_int_eq(truncate(store.folder.database, 5000), 0);
    ck_assert_msg(restore("copy.db"), "%s", store.error.message);
    ck_assert_int_eq(pets_in("gatherd.db*"), 1);
    ck_assert_uint_eq(scratch_store_count_files(&store, "backups/before-restore-*.db"), 1);
}

START_TEST(a_restore_goes_on_from_the_old_databases_player_ids_unless_it_is_the_earlier_one) {
    ck_assert(back_up("early.db"));
    scratch_store_run(store.sql, "REPLACE INTO account_ids VALUES (1, 9)");
    ck_assert(back_up("late.db"));
    scratch_store_run(store.sql, "REPLACE INTO account_ids VALUES (1, 7)");
    ck_assert(restore("early.db"));
    ck_assert_int_eq(last_player_id(), 7);
    ck_assert(restore("late.db"));
    ck_assert_int_gt(last_player_id(), 1000000);
}

START_TEST(skipping_player_ids_never_runs_out_of_them) {
    ck_assert(
        files_skip_player_ids(store.sql, &(WorldInfo){.last_player_id = UINT32_MAX - 10}, NULL));
    ck_assert_int_eq(last_player_id(), UINT32_MAX - 5);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_backup_is_private_and_has_what_is_committed_and_no_more);
    tcase_add_test(tests, a_backup_replaces_only_a_backup);
    tcase_add_test(tests, a_damaged_backup_is_not_restored);
    tcase_add_test(tests, a_database_too_damaged_to_read_is_kept_and_replaced);
    tcase_add_test(
        tests, a_restore_goes_on_from_the_old_databases_player_ids_unless_it_is_the_earlier_one);
    tcase_add_test(tests, skipping_player_ids_never_runs_out_of_them);
}
