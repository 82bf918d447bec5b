#include "platform/file.h"
#include "tests/server/os/store/scratch_store.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static ScratchStore store;

static void set_up(void) {
    scratch_store_create(&store);
    database_start(store.database);
}

static void tear_down(void) {
    scratch_store_remove(&store);
}

static int64_t integer(const char *query) {
    return scratch_store_integer(store.sql, query);
}

static Batch pet_and_deed(void) {
    journal_put(&store.journal, &SCRATCH_DEEDS, &(ScratchDeed){1, 100, "adopt", 0});
    journal_put(&store.journal, &SCRATCH_PETS, &(ScratchPet){1, "Rex", {0}});
    return scratch_store_take(&store);
}

static void refuse_pets(void) {
    scratch_store_run(store.sql, "CREATE TRIGGER refuse BEFORE INSERT ON pets "
                                 "BEGIN SELECT raise(ABORT, 'no pets'); END");
}

static DatabaseStatus commit(const Batch *batch) {
    return database_commit(store.database, batch, (DatabaseTime){0}, &store.error);
}

static off_t size_of(const char *path) {
    struct stat status;
    ck_assert(stat(path, &status) == 0 && (status.st_mode & 077) == 0);
    return status.st_size;
}

// Opens it as a later release would, which has one more migration.
static bool reopen_with(const char *migration) {
    FileImage files[64];
    size_t count = embedded_migrations.count;
    memcpy(files, embedded_migrations.files, count * sizeof *files);
    files[count] = (FileImage){"999_later.sql", migration, strlen(migration)};
    scratch_store_run(store.sql, "INSERT INTO pets VALUES (1, 'Secret', x'00000000')");
    return scratch_store_reopen(&store, (FileSet){files, count + 1});
}

START_TEST(migrations_are_numbered_from_one_without_gaps) {
    for (size_t i = 0; i < embedded_migrations.count; i++) {
        ck_assert_uint_eq(strtoul(embedded_migrations.files[i].path, NULL, 10), i + 1);
    }
}

START_TEST(a_migration_is_preceded_by_a_backup_and_leaves_nothing_of_what_it_removes) {
    ck_assert(reopen_with("DELETE FROM pets"));
    database_start(store.database);
    ck_assert_int_eq(integer("SELECT count(*) FROM pets"), 0);
    ck_assert_int_eq(integer("PRAGMA user_version"), embedded_migrations.count + 1);
    ck_assert_int_eq(
        scratch_store_integer_in(&store, "backups/before-version-*", "SELECT count(*) FROM pets"),
        1);
    Buffer bytes = {0};
    ck_assert(file_read(store.folder.database, SIZE_MAX - 1, &bytes, NULL) &&
              file_read(store.folder.wal, SIZE_MAX - 1, &bytes, NULL));
    ck_assert(!memmem(bytes.data, bytes.size, "Secret", 6));
    buffer_free(&bytes);
}

START_TEST(a_failed_migration_changes_nothing) {
    ck_assert(!reopen_with("DELETE FROM pets; DELETE FROM unicorns"));
    ck_assert(strstr(store.error.message, "999_later.sql failed: no such table: unicorns"));
    ck_assert(scratch_store_reopen(&store, embedded_migrations));
    ck_assert_int_eq(integer("SELECT count(*) FROM pets"), 1);
}

START_TEST(the_files_are_private_and_the_wal_shrinks_after_a_reader_has_held_it_back) {
    const off_t bound = 9000000;
    scratch_store_run(store.sql, "PRAGMA wal_autocheckpoint = 0;"
                                 "INSERT INTO deeds (deed) VALUES (zeroblob(10000000));"
                                 "BEGIN; SELECT count(*) FROM pets");
    for (int round = 0; round < 3; round++) {
        for (int64_t id = 0; id < 150000; id++) {
            journal_put(&store.journal, &SCRATCH_DEEDS,
                        &(ScratchDeed){id, id, "a longer deed", id});
        }
        scratch_store_commit(&store, (DatabaseTime){0});
        if (round == 0) {
            ck_assert_int_gt(size_of(store.folder.wal), bound);
            scratch_store_run(store.sql, "COMMIT");
        }
    }
    ck_assert_int_lt(size_of(store.folder.wal), bound);
    ck_assert_int_gt(size_of(store.folder.database), bound);
}

START_TEST(a_broken_constraint_is_fatal_and_leaves_nothing) {
    Batch batch = pet_and_deed();
    refuse_pets();
    ck_assert_int_eq(commit(&batch), DATABASE_FATAL);
    ck_assert_str_eq(store.error.message, "no pets");
    ck_assert_int_eq(integer("SELECT count(*) FROM deeds"), 0);
    buffer_free(&batch.changes);
}

START_TEST(a_lost_table_is_fatal) {
    Batch batch = pet_and_deed();
    scratch_store_run(store.sql, "DROP TABLE pets");
    ck_assert_int_eq(commit(&batch), DATABASE_FATAL);
    buffer_free(&batch.changes);
}

START_TEST(retrying_a_commit_that_had_landed_doubles_nothing) {
    Batch batch = pet_and_deed();
    ck_assert_int_eq(commit(&batch), DATABASE_OK);
    ck_assert_int_eq(commit(&batch), DATABASE_OK);
    ck_assert_int_eq(integer("SELECT count(*) FROM deeds"), 1);
    buffer_free(&batch.changes);
}

START_TEST(a_retry_is_not_mistaken_for_the_last_runs_batch) {
    Batch batch = pet_and_deed();
    ck_assert_int_eq(commit(&batch), DATABASE_OK);
    ck_assert(scratch_store_reopen(&store, embedded_migrations));
    database_start(store.database);
    refuse_pets();
    ck_assert_int_ne(commit(&batch), DATABASE_OK);
    scratch_store_run(store.sql, "DROP TRIGGER refuse");
    ck_assert_int_eq(commit(&batch), DATABASE_OK);
    ck_assert_int_eq(integer("SELECT count(*) FROM deeds"), 2);
    buffer_free(&batch.changes);
}

START_TEST(a_scrub_is_not_committed_while_a_reader_can_see_the_old_rows) {
    scratch_store_run(store.sql, "BEGIN; SELECT count(*) FROM pets");
    Batch batch = pet_and_deed();
    batch.scrub = true;
    ck_assert_int_eq(commit(&batch), DATABASE_RETRY);
    scratch_store_run(store.sql, "COMMIT");
    ck_assert_int_eq(commit(&batch), DATABASE_OK);
    ck_assert_int_eq(integer("SELECT count(*) FROM deeds"), 1);
    buffer_free(&batch.changes);
}

START_TEST(another_programs_writes_and_checkpoints_are_not_taken_for_damage) {
    static const char *const HARMLESS[] = {"INSERT INTO pets VALUES (9, 'Tom', x'00000000')",
                                           "PRAGMA wal_checkpoint(PASSIVE)",
                                           "INSERT INTO deeds (deed) VALUES (zeroblob(99999))",
                                           "PRAGMA wal_checkpoint(TRUNCATE)", "VACUUM"};
    for (size_t i = 0; i < COUNT_OF(HARMLESS); i++) {
        scratch_store_run(store.sql, HARMLESS[i]);
        ck_assert_msg(database_check(store.database, &store.error) == DATABASE_OK, "%s: %s",
                      HARMLESS[i], store.error.message);
    }
}

static sqlite3 *last_writable;

static int note_connection(sqlite3 *connection, char **failure, const void *routines) {
    (void)failure;
    (void)routines;
    last_writable = sqlite3_db_readonly(connection, "main") == 0 ? connection : last_writable;
    return SQLITE_OK;
}

START_TEST(every_commit_is_synced) {
    scratch_store_close(&store);
    sqlite3_auto_extension((void (*)(void))note_connection);
    store.database = sqlite_open(&store.folder, embedded_migrations, &store.log, &store.error);
    sqlite3_reset_auto_extension();
    database_start(store.database);
    ck_assert_int_eq(scratch_store_integer(last_writable, "PRAGMA synchronous"), 2);
}

START_TEST(uptime_adds_up_over_starts) {
    database_prune(store.database, (Retention){0}, (DatabaseTime){.uptime_s = 700});
    ck_assert(scratch_store_reopen(&store, embedded_migrations));
    ck_assert_int_eq(database_uptime_at_open_s(store.database), 700);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, migrations_are_numbered_from_one_without_gaps);
    tcase_add_test(tests,
                   a_migration_is_preceded_by_a_backup_and_leaves_nothing_of_what_it_removes);
    tcase_add_test(tests, a_failed_migration_changes_nothing);
    tcase_add_test(tests,
                   the_files_are_private_and_the_wal_shrinks_after_a_reader_has_held_it_back);
    tcase_add_test(tests, a_broken_constraint_is_fatal_and_leaves_nothing);
    tcase_add_test(tests, a_lost_table_is_fatal);
    tcase_add_test(tests, retrying_a_commit_that_had_landed_doubles_nothing);
    tcase_add_test(tests, a_retry_is_not_mistaken_for_the_last_runs_batch);
    tcase_add_test(tests, a_scrub_is_not_committed_while_a_reader_can_see_the_old_rows);
    tcase_add_test(tests, another_programs_writes_and_checkpoints_are_not_taken_for_damage);
    tcase_add_test(tests, every_commit_is_synced);
    tcase_add_test(tests, uptime_adds_up_over_starts);
}
