#include "base/text.h"
#include "platform/file.h"
#include "server/os/store/backups.h"
#include "tests/server/os/store/scratch_store.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <unistd.h>

static ScratchStore store;

static void set_up(void) {
    scratch_store_create(&store);
    database_start(store.database);
}

static void tear_down(void) {
    scratch_store_remove(&store);
}

static Settings settings = {.backup_interval_minutes = 60, .backups_kept = 3};
static uv_loop_t loop;
static Backups backups;

// As a start does.
static void init_at(int64_t minutes) {
    database_prune(store.database, (Retention){0}, (DatabaseTime){.uptime_s = minutes * 60});
    ck_assert(scratch_store_reopen(&store, embedded_migrations));
    database_start(store.database);
    backups_init(&backups, &loop, &store.folder, store.database, &settings, store.log);
}

// Returns how many files there are among the backups, once what is due at this uptime is done.
static size_t count_at(int64_t minutes) {
    database_prune(store.database, (Retention){0}, (DatabaseTime){.uptime_s = minutes * 60});
    uv_loop_init(&loop);
    backups_keep_schedule(&backups, minutes * 60);
    uv_run(&loop, UV_RUN_DEFAULT);
    jobs_update(&backups.jobs);
    uv_loop_close(&loop);
    return scratch_store_count_files(&store, "backups/*");
}

START_TEST(the_schedule_outlasts_a_restart_and_a_failure) {
    init_at(0);
    ck_assert_uint_eq(count_at(0), 0);
    ck_assert(file_write(store.folder.backups, "in the way", 10, 0600, NULL));
    ck_assert_uint_eq(count_at(10), 0);
    ck_assert_uint_eq(backups.failures, 1);
    unlink(store.folder.backups);
    ck_assert_uint_eq(count_at(19), 0);
    ck_assert_uint_eq(count_at(20), 1);

    init_at(30);
    ck_assert_uint_eq(count_at(79), 1);
    ck_assert_uint_eq(count_at(80), 2);
    settings.backup_interval_minutes = 0;
    ck_assert_uint_eq(count_at(900), 2);
    settings.backup_interval_minutes = 60;
}

START_TEST(rotation_spares_what_it_did_not_make) {
    static const char *const NAMES[] = {"backups/gatherd-20100101-000000.db", // and unreadable
                                        "backups/gatherd-20100101-000000.db.mine",
                                        "backups/before-version-4-20100101-000000.db"};
    ck_assert(file_make_folder(store.folder.backups, 0700, NULL));
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        ck_assert(file_write(scratch_store_path(&store, NAMES[i]).text, "?", 1, 0600, NULL));
    }
    init_at(0);
    for (size_t hour = 1; hour <= 5; hour++) {
        ck_assert_uint_eq(count_at((int64_t)hour * 60), COUNT_OF(NAMES) + MIN_OF(hour, 3));
    }
    ck_assert_uint_eq(scratch_store_count_files(&store, "backups/*20100101*"), COUNT_OF(NAMES));
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_schedule_outlasts_a_restart_and_a_failure);
    tcase_add_test(tests, rotation_spares_what_it_did_not_make);
}
