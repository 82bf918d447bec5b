#include "server/os/limits.h"
#include "server/os/store/committer.h"
#include "server/os/store/table_reader.h"
#include "server/os/store/writer.h"
#include "tests/server/os/store/scratch_store.h"
#include "tests/support/suite.h"

#include <string.h>

static ScratchStore store;
static Committer *committer;
static Journal journal;

static void set_up(void) {
    scratch_store_open(&store);
    committer = committer_create(store.database);
    journal = (Journal){0};
}

static void tear_down(void) {
    committer_destroy(committer);
    scratch_store_remove(&store);
}

static int64_t integer(const char *query) {
    return scratch_store_integer(store.database, query);
}

static void commit(void) {
    Batch batch = scratch_store_take(&journal);
    Error error = {""};
    ck_assert_msg(committer_commit(committer, &batch, &error), "%s", error.message);
    buffer_free(&batch.changes);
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
    ck_assert(table_read(store.database, &SCRATCH_PETS, list_pet, &names, &store.log, NULL));
    ck_assert_str_eq(buffer_text(&names), expected);
    buffer_free(&names);
}

START_TEST(rows_come_back_in_key_order_as_last_put) {
    journal_put(&journal, &SCRATCH_PETS, &(ScratchPet){3, "';--", {0, 0, 0, 9}});
    journal_put(&journal, &SCRATCH_PETS, &(ScratchPet){1, "Old", {0}});
    journal_put(&journal, &SCRATCH_PETS, &(ScratchPet){2, "Gone", {0}});
    commit();
    journal_put(&journal, &SCRATCH_PETS, &(ScratchPet){1, "", {1, 2, 3, 4}});
    journal_delete(&journal, &SCRATCH_PETS, &(ScratchPet){.player_id = 2}, 1);
    commit();
    expect_pets("1::4 3:';--:9 ");
}

START_TEST(a_bad_row_is_named_and_kept_while_the_others_load) {
    scratch_store_run(store.database, "INSERT INTO pets VALUES (1, 'Rex', x'00000001'),"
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
    scratch_store_run(store.database, "ALTER TABLE pets DROP COLUMN name");
    Error error;
    ck_assert(!table_read(store.database, &SCRATCH_PETS, list_pet, NULL, &store.log, &error));
    ck_assert_str_eq(error.message, "no such column: name");
}

static Batch pet_and_deed(void) {
    journal_put(&journal, &SCRATCH_DEEDS, &(ScratchDeed){1, 100, "adopt", 0});
    journal_put(&journal, &SCRATCH_PETS, &(ScratchPet){1, "Rex", {0}});
    return scratch_store_take(&journal);
}

static void refuse_pets(sqlite3 *database) {
    scratch_store_run(database, "CREATE TRIGGER refuse BEFORE INSERT ON pets "
                                "BEGIN SELECT raise(ABORT, 'no room'); END");
}

START_TEST(a_failed_commit_leaves_nothing_and_its_retry_everything) {
    Batch batch = pet_and_deed();
    refuse_pets(store.database);
    Error error;
    ck_assert(!committer_commit(committer, &batch, &error));
    ck_assert_str_eq(error.message, "no room");
    ck_assert_int_eq(integer("SELECT count(*) FROM deeds"), 0);

    scratch_store_run(store.database, "DROP TRIGGER refuse");
    ck_assert(committer_commit(committer, &batch, &error));
    ck_assert_int_eq(integer("SELECT count(*) FROM deeds"), 1);
    expect_pets("1:Rex:0 ");
    buffer_free(&batch.changes);
}

START_TEST(retrying_a_commit_that_had_landed_doubles_nothing) {
    Batch batch = pet_and_deed();
    ck_assert(committer_commit(committer, &batch, NULL));
    ck_assert(committer_commit(committer, &batch, NULL));
    ck_assert_int_eq(integer("SELECT count(*) FROM deeds"), 1);
    buffer_free(&batch.changes);
}

START_TEST(a_retry_is_not_mistaken_for_the_last_runs_batch) {
    Batch batch = pet_and_deed();
    ck_assert(committer_commit(committer, &batch, NULL));
    Committer *next_run = committer_create(store.database);
    refuse_pets(store.database);
    ck_assert(!committer_commit(next_run, &batch, NULL));
    scratch_store_run(store.database, "DROP TRIGGER refuse");
    ck_assert(committer_commit(next_run, &batch, NULL));
    ck_assert_int_eq(integer("SELECT count(*) FROM deeds"), 2);
    committer_destroy(next_run);
    buffer_free(&batch.changes);
}

static void expect_deeds(LogQuery query, const char *expected) {
    Buffer rows = {0};
    Buffer times = {0};
    query.table = &SCRATCH_DEEDS;
    ck_assert(table_read_log(store.database, &query, &rows, NULL));
    for (size_t i = 0; i < rows.size / sizeof(ScratchDeed); i++) {
        buffer_printf(&times, "%d ", (int)((const ScratchDeed *)(void *)rows.data)[i].unix_s);
    }
    ck_assert_str_eq(buffer_text(&times), expected);
    buffer_free(&rows);
    buffer_free(&times);
}

START_TEST(a_log_is_read_newest_first_by_player_and_text) {
    scratch_store_run(store.database, "INSERT INTO deeds VALUES (1, 10, 'drop', 0),"
                                      "(2, 20, 'take', 1), (2, 30, 'drop', 0), (1, 40, 'eat', 0)");
    expect_deeds((LogQuery){.limit = 3}, "40 30 20 ");
    expect_deeds((LogQuery){.player_id = 1, .limit = 9}, "40 10 ");
    expect_deeds((LogQuery){.player_id = 1, .other_player_column = "other_id", .limit = 9},
                 "40 20 10 ");
    expect_deeds((LogQuery){.text_column = "deed", .text = "drop", .limit = 9}, "30 10 ");
    expect_deeds((LogQuery){.text_column = "deed", .text = "' OR ''='", .limit = 9}, "");
}

START_TEST(pruning_takes_the_old_rows_a_bounded_number_at_a_time) {
    for (int64_t time = 0; time < PRUNE_ROWS + 15; time++) {
        journal_put(&journal, &SCRATCH_DEEDS, &(ScratchDeed){1, time, "chop", 0});
    }
    commit();
    ck_assert(committer_prune(committer, "deeds", PRUNE_ROWS + 5));
    ck_assert_int_eq(integer("SELECT count(*) FROM deeds"), 15);
    ck_assert(!committer_prune(committer, "deeds", PRUNE_ROWS + 5));
    ck_assert_int_eq(integer("SELECT min(unix_s) FROM deeds"), PRUNE_ROWS + 5);
}

static WriterReport next_report(uv_loop_t *loop, Writer *writer) {
    WriterReport report;
    while (!writer_take_report(writer, &report)) {
        uv_run(loop, UV_RUN_ONCE);
    }
    return report;
}

START_TEST(the_writer_retries_until_the_batch_lands) {
    uv_loop_t loop;
    uv_async_t wake;
    uv_loop_init(&loop);
    uv_async_init(&loop, &wake, NULL);
    sqlite3 *other = sql_connect(store.folder.database, SQLITE_OPEN_READWRITE, NULL);
    sqlite3_busy_timeout(other, 60000);
    refuse_pets(other);

    Writer *writer = writer_start(store.database, &wake);
    writer_submit(writer, pet_and_deed());
    writer_prune(writer, 0, 0);
    WriterReport report = next_report(&loop, writer);
    ck_assert_uint_eq(report.committed, 0);
    ck_assert_str_eq(report.failure.message, "no room");

    scratch_store_run(other, "DROP TRIGGER refuse");
    while (report.committed == 0) {
        report = next_report(&loop, writer);
    }
    ck_assert_uint_eq(report.committed, 1);
    ck_assert_int_eq(scratch_store_integer(other, "SELECT count(*) FROM deeds"), 1);

    writer_stop(writer);
    sqlite3_close(other);
    uv_close((uv_handle_t *)&wake, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, rows_come_back_in_key_order_as_last_put);
    tcase_add_test(tests, a_bad_row_is_named_and_kept_while_the_others_load);
    tcase_add_test(tests, a_table_that_lacks_a_column_fails_whole);
    tcase_add_test(tests, a_failed_commit_leaves_nothing_and_its_retry_everything);
    tcase_add_test(tests, retrying_a_commit_that_had_landed_doubles_nothing);
    tcase_add_test(tests, a_retry_is_not_mistaken_for_the_last_runs_batch);
    tcase_add_test(tests, a_log_is_read_newest_first_by_player_and_text);
    tcase_add_test(tests, pruning_takes_the_old_rows_a_bounded_number_at_a_time);
    tcase_add_test(tests, the_writer_retries_until_the_batch_lands);
}
