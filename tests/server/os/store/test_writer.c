#include "server/os/store/writer.h"
#include "tests/server/os/store/scratch_store.h"
#include "tests/support/suite.h"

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

static Batch pet_and_deed(void) {
    journal_put(&store.journal, &SCRATCH_DEEDS, &(ScratchDeed){1, 100, "adopt", 0});
    journal_put(&store.journal, &SCRATCH_PETS, &(ScratchPet){1, "Rex", {0}});
    return scratch_store_take(&store);
}

static void refuse_pets(void) {
    scratch_store_run(store.sql, "CREATE TRIGGER refuse BEFORE INSERT ON pets "
                                 "BEGIN SELECT raise(ABORT, 'no pets'); END");
}

static uv_loop_t loop;
static uv_async_t wake;

static Writer *start_writer(void) {
    uv_loop_init(&loop);
    uv_async_init(&loop, &wake, NULL);
    return writer_start(store.database, &store.folder, &wake);
}

static void stop_writer(Writer *writer) {
    writer_stop(writer);
    uv_close((uv_handle_t *)&wake, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}

static WriterReport next_report(Writer *writer) {
    WriterReport report = writer_take_report(writer);
    while (report.committed == 0 && report.status == DATABASE_OK) {
        uv_run(&loop, UV_RUN_ONCE);
        report = writer_take_report(writer);
    }
    return report;
}

START_TEST(the_writer_retries_until_the_batch_lands) {
    scratch_store_run(store.sql, "BEGIN EXCLUSIVE");
    Writer *writer = start_writer();
    writer_submit(writer, pet_and_deed(), (DatabaseTime){0});
    writer_prune(writer, (Retention){1, 1}, (DatabaseTime){0});
    WriterReport report = next_report(writer);
    ck_assert_int_eq(report.status, DATABASE_RETRY);
    ck_assert(strstr(report.failure.message, "locked"));

    scratch_store_run(store.sql, "COMMIT");
    while (report.committed == 0) {
        report = next_report(writer);
    }
    ck_assert_uint_eq(report.committed, 1);
    ck_assert_int_eq(integer("SELECT count(*) FROM deeds"), 1);
    stop_writer(writer);
}

START_TEST(the_writer_gives_up_on_a_batch_that_can_never_land) {
    refuse_pets();
    Writer *writer = start_writer();
    writer_submit(writer, pet_and_deed(), (DatabaseTime){0});
    WriterReport report = next_report(writer);
    ck_assert_int_eq(report.status, DATABASE_FATAL);
    ck_assert_uint_eq(report.committed, 0);
    stop_writer(writer);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_writer_retries_until_the_batch_lands);
    tcase_add_test(tests, the_writer_gives_up_on_a_batch_that_can_never_land);
}
