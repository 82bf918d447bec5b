#include "base/text.h"
#include "platform/file.h"
#include "server/os/store/sqlite/tables.h"
#include "tests/server/os/store/scratch_store.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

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

static bool list_pet(void *names, const void *row, Error *error) {
    const ScratchPet *pet = row;
    if (strcmp(pet->name, "Fang") == 0) {
        return error_set(error, "it bites");
    }
    buffer_printf(names, "%d:%s:%d ", (int)pet->player_id, pet->name, pet->mark[3]);
    return true;
}

static void expect_pets(const char *expected) {
    Buffer names = {0};
    ck_assert(tables_read(store.sql, &SCRATCH_PETS, list_pet, &names, &store.log, NULL));
    ck_assert_str_eq(buffer_text(&names), expected);
    buffer_free(&names);
}

START_TEST(a_bad_row_is_named_and_kept_while_the_others_load) {
    scratch_store_run(store.sql, "INSERT INTO pets VALUES (1, 'Rex', x'00000001'),"
                                 "(2, 'far too long', x'00000002'), (3, NULL, x'00000003'),"
                                 "(4, 'Tom', x'04'), (5, CAST(x'ff' AS TEXT), x'00000005'),"
                                 "(6, 'Fang', x'00000006'), (7, 'Bo', x'00000007'),"
                                 "('eight', 'Al', x'00000008')");
    expect_pets("1:Rex:1 7:Bo:7 ");
    ck_assert(strstr(buffer_text(&store.logged), "pets with player_id=4: its mark"));
    ck_assert(strstr(buffer_text(&store.logged), "pets with player_id=6: it bites"));
    ck_assert_int_eq(integer("SELECT count(*) FROM pets"), 8);
}

START_TEST(a_table_that_lacks_a_column_fails_whole) {
    scratch_store_run(store.sql, "ALTER TABLE pets DROP COLUMN name");
    Error error;
    ck_assert(!tables_read(store.sql, &SCRATCH_PETS, list_pet, NULL, &store.log, &error));
    ck_assert_str_eq(error.message, "no such column: name");
}

static size_t count_names_in(const char *path, const char *prefix) {
    Buffer bytes = {0};
    // A descriptor of ours would drop SQLite's locks, which no test here relies on.
    ck_assert(file_read(path, SIZE_MAX - 1, &bytes, NULL));
    size_t count = 0;
    for (size_t at = 0; at + strlen(prefix) <= bytes.size; at++) {
        count += memcmp(bytes.data + at, prefix, strlen(prefix)) == 0;
    }
    buffer_free(&bytes);
    return count;
}

START_TEST(a_scrub_leaves_no_copy_of_a_row_that_had_moved_between_pages) {
    // Rows that grow and shrink are moved, and secure_delete alone leaves some of their old copies.
    scratch_store_run(store.sql,
                      "PRAGMA secure_delete = ON; BEGIN; WITH n(i) AS (VALUES (1) UNION ALL SELECT "
                      "i + 1 FROM n WHERE i < 3000) INSERT INTO pets SELECT i, iif(i % 2, 'Kept', "
                      "'Erased'), '' FROM n");
    for (int step = 1; step <= 12000; step++) {
        ck_assert(sql_run(store.sql, NULL,
                          "UPDATE pets SET mark = zeroblob(%d) WHERE player_id = %d",
                          step * step % 211, step * 733 % 3001));
    }
    scratch_store_run(store.sql, "COMMIT");
    for (int64_t id = 2; id <= 3000; id += 2) {
        journal_delete(&store.journal, &SCRATCH_PETS, &(ScratchPet){.player_id = id}, 1);
    }
    journal_scrub(&store.journal);
    scratch_store_commit(&store, (DatabaseTime){0});
    ck_assert_uint_eq(count_names_in(store.folder.database, "Erased"), 0);
    ck_assert_uint_eq(count_names_in(store.folder.wal, "Erased"), 0);
    ck_assert_uint_ge(count_names_in(store.folder.database, "Kept"), 1500);
    ck_assert_int_eq(integer("SELECT count(*) FROM pets"), 1500);
}

#define DAY_S INT64_C(86400)
#define YEAR_S (365 * DAY_S)
#define TRUE_START_S INT64_C(1900000000)

static const Column AUDIT_COLUMNS[] = {
    COLUMN(ScratchDeed, player_id, COLUMN_INTEGER),
    COLUMN(ScratchDeed, unix_s, COLUMN_INTEGER),
    {"actor", COLUMN_TEXT, offsetof(ScratchDeed, deed), sizeof((ScratchDeed *)0)->deed},
    {"actor_id", COLUMN_INTEGER, offsetof(ScratchDeed, other_id), sizeof(int64_t)},
    {"command", COLUMN_TEXT, offsetof(ScratchDeed, deed), sizeof((ScratchDeed *)0)->deed}};
static const Table AUDIT = {"audit", sizeof(ScratchDeed), AUDIT_COLUMNS, COUNT_OF(AUDIT_COLUMNS),
                            0};

static DatabaseTime on_day(int64_t day, int64_t clock_error_s) {
    return (DatabaseTime){day * DAY_S, TRUE_START_S + day * DAY_S + clock_error_s};
}

static void log_at(DatabaseTime now, size_t count) {
    for (size_t i = 0; i < count; i++) {
        journal_put(&store.journal, &AUDIT, &(ScratchDeed){1, now.unix_s, "kick", 0});
    }
    scratch_store_commit(&store, now);
}

// Prunes what is over 10 days old, and returns how many rows are left.
static int64_t left_at(DatabaseTime now) {
    while (database_prune(store.database, (Retention){10, 10}, now)) {
    }
    return integer("SELECT count(*) FROM audit");
}

START_TEST(pruning_takes_the_old_rows_a_bounded_number_at_a_time) {
    log_at(on_day(0, 0), DATABASE_PRUNE_ROWS + 5);
    log_at(on_day(5, 0), 10);
    ck_assert(!database_prune(store.database, (Retention){0, 0}, on_day(99, 0)));
    ck_assert(database_prune(store.database, (Retention){10, 10}, on_day(11, 0)));
    ck_assert_int_eq(integer("SELECT count(*) FROM audit"), 15);
    ck_assert_int_eq(left_at(on_day(11, 0)), 10);
    ck_assert_int_eq(left_at(on_day(16, 0)), 0);
}

START_TEST(a_clock_that_stays_ahead_ages_nothing) {
    log_at(on_day(0, 0), 1);
    for (int64_t day = 1; day <= 9; day++) {
        log_at(on_day(day, day * YEAR_S), 1);
        ck_assert_int_eq(left_at(on_day(day, day * YEAR_S)), day + 1);
    }
}

START_TEST(a_row_with_a_wrong_date_is_kept_as_long_as_any_other) {
    log_at(on_day(0, -2 * YEAR_S), 1);
    log_at(on_day(2, 2 * YEAR_S), 1);
    log_at(on_day(4, 0), 1);
    ck_assert_int_eq(left_at(on_day(9, 0)), 3);
    ck_assert_int_eq(left_at(on_day(11, 0)), 2);
    ck_assert_int_eq(left_at(on_day(13, 0)), 1);
    ck_assert_int_eq(left_at(on_day(15, 0)), 0);

    // The emptied log gives its ids again, and their old epochs must not come with them.
    log_at(on_day(15, -YEAR_S), 3);
    ck_assert_int_eq(left_at(on_day(24, 0)), 3);
    ck_assert_int_eq(integer("SELECT count(*) FROM log_epochs WHERE log = 'audit'"), 1);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_bad_row_is_named_and_kept_while_the_others_load);
    tcase_add_test(tests, a_table_that_lacks_a_column_fails_whole);
    tcase_add_test(tests, a_scrub_leaves_no_copy_of_a_row_that_had_moved_between_pages);
    tcase_add_test(tests, pruning_takes_the_old_rows_a_bounded_number_at_a_time);
    tcase_add_test(tests, a_clock_that_stays_ahead_ages_nothing);
    tcase_add_test(tests, a_row_with_a_wrong_date_is_kept_as_long_as_any_other);
}
