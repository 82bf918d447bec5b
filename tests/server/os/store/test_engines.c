// What both engines must do alike. Each test runs once on each.
#include "base/text.h"
#include "server/game/tables.h"
#include "tests/server/os/store/scratch_postgres.h"
#include "tests/support/suite.h"

#include <string.h>

enum {
    ON_SQLITE,
    ON_POSTGRES,
    ENGINE_COUNT
};

static ScratchStore store;

static void reopen(int engine) {
    ck_assert_msg(engine == ON_SQLITE ? scratch_store_reopen(&store, embedded_migrations)
                                      : scratch_postgres_open(&store, "main", NULL),
                  "%s", store.error.message);
}

static void start_on(int engine) {
    if (engine == ON_SQLITE) {
        scratch_store_create(&store);
    } else {
        scratch_store_create_folder(&store);
        reopen(engine);
    }
    database_start(store.database);
}

static void tear_down(void) {
    scratch_store_remove(&store);
}

static void commit(void) {
    scratch_store_commit(&store, (DatabaseTime){0});
}

static void put_pet(int64_t id, const char *name, uint8_t mark) {
    ScratchPet pet = {id, .mark = {0, '\'', '\\', mark}};
    text_copy(pet.name, sizeof pet.name, name);
    journal_put(&store.journal, &SCRATCH_PETS, &pet);
}

static void put_deed(ScratchDeed deed) {
    journal_put(&store.journal, &SCRATCH_DEEDS, &deed);
}

// --- Tables. ---

static bool list_pet(void *names, const void *row, Error *error) {
    const ScratchPet *pet = row;
    if (strcmp(pet->name, "Fang") == 0) {
        return error_set(error, "it bites");
    }
    buffer_printf(names, "%lld:%s:%d ", (long long)pet->player_id, pet->name, pet->mark[3]);
    return true;
}

static void expect_pets_after_restart(int engine, const char *expected) {
    reopen(engine);
    Buffer names = {0};
    ck_assert(
        database_read_table(store.database, &SCRATCH_PETS, list_pet, &names, &store.log, NULL));
    ck_assert_str_eq(buffer_text(&names), expected);
    buffer_free(&names);
}

START_TEST(rows_come_back_in_key_order_as_last_put) {
    start_on(_i);
    put_pet(INT64_MAX, "\\';--$1", 255);
    put_pet(INT64_MIN, "Zoë\n%s", 0);
    put_pet(1, "Old", 0);
    put_pet(2, "Gone", 0);
    commit();
    put_pet(1, "Older", 3);
    put_pet(1, "", 4);
    journal_delete(&store.journal, &SCRATCH_PETS, &(ScratchPet){.player_id = 2}, 1);
    commit();
    expect_pets_after_restart(
        _i, "-9223372036854775808:Zoë\n%s:0 1::4 9223372036854775807:\\';--$1:255 ");
}

START_TEST(a_refused_row_is_named_while_the_others_load) {
    start_on(_i);
    put_pet(1, "Fang", 0);
    put_pet(2, "Rex", 0);
    commit();
    expect_pets_after_restart(_i, "2:Rex:0 ");
    ck_assert(strstr(buffer_text(&store.logged), "pets with player_id=1: it bites"));
}

START_TEST(a_text_that_is_not_utf8_stops_nothing) {
    start_on(_i);
    put_pet(1, "\xff'\xc3", 0);
    Batch batch = scratch_store_take(&store);
    ck_assert_int_eq(database_commit(store.database, &batch, (DatabaseTime){0}, NULL), DATABASE_OK);
    buffer_free(&batch.changes);
}

START_TEST(the_key_and_the_uptime_outlast_a_restart) {
    start_on(_i);
    NoiseKeyPair first = *database_identity(store.database);
    put_pet(1, "Rex", 0);
    scratch_store_commit(&store, (DatabaseTime){.uptime_s = 700});
    reopen(_i);
    ck_assert_mem_eq(database_identity(store.database), &first, sizeof first);
    ck_assert_int_eq(database_uptime_at_open_s(store.database), 700);
}

static void expect_select(Select select, const char *expected) {
    select.table = &SCRATCH_PETS;
    Query query = {.is_slow = select.descending};
    ARRAY_PUSH(&query.selects, (Select){&SCRATCH_PETS, .only_counts = true});
    ARRAY_PUSH(&query.selects, select);
    ck_assert_msg(database_query(store.database, &query, &store.error), "%s", store.error.message);
    ck_assert_int_eq(query.selects.items[0].count, 4);
    Buffer names = {0};
    const ScratchPet *pets = (const void *)query.selects.items[1].rows.data;
    for (int64_t i = 0; i < query.selects.items[1].count; i++) {
        buffer_printf(&names, "%s ", pets[i].name);
    }
    ck_assert_str_eq(buffer_text(&names), expected);
    buffer_free(&names);
    query_free(&query);
}

START_TEST(queries_compare_and_order_by_bytes) {
    start_on(_i);
    put_pet(1, "a", 1);
    put_pet(2, "É", 2);
    put_pet(3, "B'%", 3);
    put_pet(4, "z", 4);
    commit();
    expect_select((Select){.order_by = "name"}, "B'% a z É ");
    expect_select((Select){.order_by = "name", .descending = true, .limit = 2}, "É z ");
    expect_select((Select){.all = {{"name", COMPARE_CONTAINS, .data = "'%"}}}, "B'% ");
    expect_select((Select){.all = {{"name", COMPARE_ABOVE, .data = "a"},
                                   {"player_id", COMPARE_UNEQUAL, .integer = 4}}},
                  "É ");
    expect_select(
        (Select){.any = {{"mark", COMPARE_EQUAL, .data = (uint8_t[]){0, '\'', '\\', 1}},
                         {"player_id", COMPARE_ONE_OF, .data = (int64_t[]){4, -9}, .count = 2}}},
        "a z ");
}

// --- Logs. ---

static void expect_deeds(LogQuery query, const char *expected) {
    Buffer times = {0};
    query.table = &SCRATCH_DEEDS;
    do {
        LogPage page = {0};
        ck_assert(database_read_log(store.database, &query, &page, NULL));
        const ScratchDeed *deeds = (const void *)page.rows.data;
        ck_assert_uint_le(page.rows.size / sizeof *deeds, LOG_PAGE_ROWS);
        for (size_t i = 0; i < page.rows.size / sizeof *deeds; i++) {
            buffer_printf(&times, "%d ", (int)deeds[i].unix_s);
        }
        query.cursor = page.cursor;
        buffer_free(&page.rows);
    } while (query.cursor.left > 0);
    ck_assert_str_eq(buffer_text(&times), expected);
    buffer_free(&times);
}

START_TEST(a_long_log_comes_in_pages_with_no_row_lost_or_doubled) {
    start_on(_i);
    Buffer expected = {0};
    size_t limit = 0;
    for (int64_t time = 1; time <= 4 * LOG_PAGE_ROWS; time++) {
        put_deed((ScratchDeed){time % 2, time, "", time % 3});
        if (time > 30 && (time % 2 == 1 || time % 3 == 1)) {
            buffer_printf(&expected, "%d ", (int)time);
            limit++;
        }
    }
    commit();
    expect_deeds((LogQuery){.player_id = 1, .other_player_column = "other_id", .limit = limit},
                 buffer_text(&expected));
    buffer_free(&expected);
}

START_TEST(the_newest_rows_of_a_log_are_read_by_player_and_text) {
    start_on(_i);
    put_deed((ScratchDeed){1, 10, "drop", 0});
    put_deed((ScratchDeed){2, 20, "take", 1});
    put_deed((ScratchDeed){2, 30, "drop", 0});
    put_deed((ScratchDeed){1, 40, "eat", 0});
    commit();
    expect_deeds((LogQuery){.limit = 3}, "20 30 40 ");
    expect_deeds((LogQuery){.player_id = 1, .limit = 9}, "10 40 ");
    expect_deeds((LogQuery){.player_id = 1, .other_player_column = "other_id", .limit = 9},
                 "10 20 40 ");
    expect_deeds((LogQuery){.text_column = "deed", .text = "drop", .limit = 9}, "10 30 ");
    expect_deeds((LogQuery){.text_column = "deed", .text = "' OR ''='", .limit = 9}, "");
}

static bool append_digit(void *row, const void *digit) {
    ScratchDeed *deed = row;
    deed->unix_s = deed->unix_s * 10 + *(const int64_t *)digit;
    return true;
}

START_TEST(edits_reach_the_rows_before_them_in_order_and_once) {
    start_on(_i);
    put_deed((ScratchDeed){.unix_s = 1});
    commit();
    put_deed((ScratchDeed){.unix_s = 2});
    journal_edit(&store.journal, &SCRATCH_DEEDS, append_digit, &(int64_t){8}, sizeof(int64_t));
    put_deed((ScratchDeed){.unix_s = 3});
    journal_edit(&store.journal, &SCRATCH_DEEDS, append_digit, &(int64_t){9}, sizeof(int64_t));
    put_deed((ScratchDeed){.unix_s = 4});
    Batch batch = scratch_store_take(&store);
    for (int attempt = 0; attempt < 2; attempt++) { // as if the first answer had been lost
        ck_assert_int_eq(database_commit(store.database, &batch, (DatabaseTime){0}, NULL),
                         DATABASE_OK);
    }
    buffer_free(&batch.changes);
    expect_deeds((LogQuery){.limit = 9}, "189 289 39 4 ");
}

// --- The feed. ---

// Returns the cursor.
static int64_t expect_feed(FeedQuery query, FeedStatus status, const char *expected) {
    FeedPage page = {0};
    ck_assert_msg(database_read_feed(store.database, query, &page, &store.error), "%s",
                  store.error.message);
    Buffer types = {0};
    for (size_t i = 0; i < page.entries.count; i++) {
        const FeedEntry *entry = &page.entries.items[i];
        buffer_printf(&types, "%s ",
                      entry->table == &EVENTS_TABLE ? ((EventRow *)entry->row)->type : "item");
    }
    ck_assert_int_eq(page.status, status);
    ck_assert_str_eq(buffer_text(&types), expected);
    buffer_free(&types);
    feed_page_free(&page);
    return page.next_after;
}

START_TEST(the_feed_merges_its_logs_and_knows_the_ids_that_it_gave) {
    start_on(_i);
    expect_feed((FeedQuery){0, 9}, FEED_OK, "");
    feed_add(&store.journal, 0, "one", 1, NULL);
    journal_put(&store.journal, &ITEM_CHANGES_TABLE, &(ItemChangeRow){.player_id = 1});
    feed_add(&store.journal, 0, "two", 1, NULL);
    commit();
    int64_t cursor = expect_feed((FeedQuery){FEED_FROM_OLDEST, 2}, FEED_OK, "one item ");
    cursor = expect_feed((FeedQuery){cursor, 2}, FEED_OK, "two ");
    ck_assert_int_eq(expect_feed((FeedQuery){cursor, 2}, FEED_OK, ""), cursor);
    expect_feed((FeedQuery){cursor + 1, 2}, FEED_UNKNOWN, "");

    reopen(_i);
    database_start(store.database);
    feed_erase_player(&store.journal, 0, 1);
    commit();
    expect_feed((FeedQuery){cursor, 9}, FEED_OK, "playerErased ");
    expect_feed((FeedQuery){cursor + 1, 9}, FEED_UNKNOWN, ""); // as if a restore had undone it
    expect_feed((FeedQuery){0, 9}, FEED_OK, "item playerErased ");
}

void test_register(TCase *tests) {
    scratch_postgres_register(tests);
    tcase_add_checked_fixture(tests, NULL, tear_down);
    const TTest *const all[] = {rows_come_back_in_key_order_as_last_put,
                                a_refused_row_is_named_while_the_others_load,
                                a_text_that_is_not_utf8_stops_nothing,
                                the_key_and_the_uptime_outlast_a_restart,
                                queries_compare_and_order_by_bytes,
                                a_long_log_comes_in_pages_with_no_row_lost_or_doubled,
                                the_newest_rows_of_a_log_are_read_by_player_and_text,
                                edits_reach_the_rows_before_them_in_order_and_once,
                                the_feed_merges_its_logs_and_knows_the_ids_that_it_gave};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        tcase_add_loop_test(tests, all[i], 0, ENGINE_COUNT);
    }
}
