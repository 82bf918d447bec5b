// Worlds that share a database. Time is moved by changing the leases, and is never waited for.
#include "base/text.h"
#include "server/game/tables.h"
#include "tests/server/os/store/scratch_postgres.h"
#include "tests/support/suite.h"

#include <string.h>
#include <uv.h>

static ScratchStore north;
static ScratchStore south;
static ScratchStore spare; // not open

static void open_world(ScratchStore *store, const char *name) {
    ck_assert_msg(scratch_postgres_open(store, name, NULL), "%s", store->error.message);
}

static void set_up(void) {
    scratch_store_create_folder(&north);
    scratch_store_create_folder(&south);
    scratch_store_create_folder(&spare);
    open_world(&north, "north");
    open_world(&south, "south");
    // Renewals still check the fence, but leave the times as a test has set them.
    scratch_postgres_run(
        "CREATE FUNCTION keep_times() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        "NEW.until = OLD.until; NEW.steady_since = OLD.steady_since; RETURN NEW; END $$;"
        "CREATE TRIGGER keep BEFORE UPDATE OF pid ON leases FOR EACH ROW "
        "EXECUTE FUNCTION keep_times();"
        "UPDATE leases SET until = now() + '1 day', steady_since = now() - interval '1 day'");
}

static void tear_down(void) {
    scratch_store_remove(&north);
    scratch_store_remove(&south);
    scratch_store_remove(&spare);
}

static void commit(ScratchStore *store) {
    scratch_store_commit(store, (DatabaseTime){0});
}

static DatabaseStatus try_commit(ScratchStore *store, const Batch *batch) {
    return database_commit(store->database, batch, (DatabaseTime){0}, &store->error);
}

static void expect_fatal_commit(ScratchStore *store, const char *words) {
    journal_put(&store->journal, &SCRATCH_PETS, &(ScratchPet){99, "Late", {0}});
    Batch batch = scratch_store_take(store);
    ck_assert_int_eq(try_commit(store, &batch), DATABASE_FATAL);
    ck_assert_msg(strstr(store->error.message, words), "%s", store->error.message);
    ck_assert_int_eq(scratch_postgres_integer("SELECT count(*) FROM pets WHERE player_id = 99"), 0);
    buffer_free(&batch.changes);
}

// The caller frees it.
static Query read_all(ScratchStore *store, const Table *table) {
    Query query = {0};
    ARRAY_PUSH(&query.selects, (Select){.table = table});
    ck_assert_msg(database_query(store->database, &query, &store->error), "%s",
                  store->error.message);
    return query;
}

static int64_t count_rows(ScratchStore *store, const Table *table) {
    Query query = read_all(store, table);
    int64_t count = query.selects.items[0].count;
    query_free(&query);
    return count;
}

static void end_lease_of_north(void) {
    scratch_postgres_run("UPDATE leases SET until = now() WHERE world = 'north'");
}

static void cut_connections(void) {
    scratch_postgres_run("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity "
                         "WHERE datname = current_database() AND pid <> pg_backend_pid()");
}

static Session another_session(const char *world) {
    Session session = {scratch_postgres_string(), world, .patience_s = SESSION_PATIENCE_MAX_S};
    ck_assert(session_open(&session, NULL));
    return session;
}

// --- Rows. ---

START_TEST(a_world_sees_the_shared_rows_and_only_its_own_of_the_rest) {
    journal_put(&north.journal, &SHELVES_TABLE, &(ShelfRow){"shop", "axe", 1, 0});
    journal_put(&north.journal, &BANK_TABLE, &(BankRow){1, "logs", 5});
    commit(&north);
    ck_assert_int_eq(count_rows(&south, &BANK_TABLE), 1);
    ck_assert_int_eq(count_rows(&south, &SHELVES_TABLE), 0);
    journal_put(&south.journal, &SHELVES_TABLE, &(ShelfRow){"shop", "axe", 2, 0});
    journal_delete(&south.journal, &SHELVES_TABLE, &(ShelfRow){.store = "shop"}, 1);
    commit(&south);
    ck_assert_int_eq(scratch_postgres_integer("SELECT sum(missing) FROM shelves"), 1);
    ck_assert_mem_ne(database_identity(north.database), database_identity(south.database),
                     sizeof(NoiseKeyPair));
}

START_TEST(no_two_worlds_get_one_id_even_after_a_restore) {
    int64_t first[3];
    for (SharedIds kind = SHARED_IDS_REPORTS + 1; kind-- > 0;) {
        ck_assert(database_take_ids(north.database, kind, 10, &first[0], NULL));
        ck_assert(database_take_ids(south.database, kind, 10, &first[1], NULL));
        ck_assert(first[0] == 1 && first[1] == 11);
    }
    open_world(&north, "north");
    ck_assert(database_take_ids(north.database, SHARED_IDS_PLAYERS, 1, &first[2], NULL));
    ck_assert_int_eq(first[2], 21);
    scratch_postgres_run("UPDATE shared_state SET lineage = 'of another cluster'");
    open_world(&north, "north");
    ck_assert(database_take_ids(north.database, SHARED_IDS_PLAYERS, 1, &first[2], NULL));
    ck_assert_int_gt(first[2], 1000000);
}

START_TEST(the_list_has_the_worlds_whose_lease_runs) {
    journal_put(&north.journal, &WORLDS_TABLE, &(WorldRow){.name = "north"});
    commit(&north);
    ck_assert_int_eq(count_rows(&south, &WORLDS_TABLE), 1);
    end_lease_of_north();
    ck_assert_int_eq(count_rows(&south, &WORLDS_TABLE), 0);
}

// --- Holding and fencing. ---

static bool claim(ScratchStore *store, const char *name, int64_t thing) {
    worlds_claim(&store->journal, name, thing);
    commit(store);
    char query[128];
    text_format(query, sizeof query, "SELECT count(*) FROM holds WHERE thing = %d AND world = '%s'",
                (int)thing, name);
    return scratch_postgres_integer(query) == 1;
}

START_TEST(one_world_holds_a_thing_until_it_lets_go_or_stops) {
    ck_assert(claim(&north, "north", 7) && claim(&north, "north", 7));
    worlds_release(&south.journal, "south", 7);
    ck_assert(!claim(&south, "south", 7));
    worlds_release(&north.journal, "north", 7);
    ck_assert(claim(&north, "north", -7) && claim(&south, "south", 7));
    scratch_store_close(&north);
    ck_assert(claim(&south, "south", -7));
}

START_TEST(a_claim_fences_a_holder_whose_lease_has_ended) {
    ck_assert(claim(&north, "north", 7) && claim(&north, "north", 8));
    end_lease_of_north();
    ck_assert(claim(&south, "south", 7));
    ck_assert_int_eq(count_rows(&south, &HOLDS_TABLE), 1);
    expect_fatal_commit(&north, "has been fenced");
    while (database_check(north.database, &north.error) == DATABASE_OK) {
        uv_sleep(10);
    }

    // Its successor is not harmed by its end.
    open_world(&spare, "north");
    ck_assert(claim(&spare, "north", 8));
    scratch_store_close(&north);
    ck_assert(!claim(&south, "south", 8));
}

START_TEST(a_world_that_was_itself_away_fences_nobody) {
    ck_assert(claim(&north, "north", 7));
    scratch_postgres_run("UPDATE leases SET until = now()");
    ck_assert(!claim(&south, "south", 7));
    scratch_postgres_run("UPDATE leases SET until = now() + '1 day', "
                         "steady_since = now() + '1 day' WHERE world = 'south'");
    ck_assert(!claim(&south, "south", 7));
    ck_assert(claim(&north, "north", 8));
}

START_TEST(a_claim_waits_for_no_other_worlds_commit) {
    ck_assert(claim(&north, "north", 7));
    end_lease_of_north();
    Session late = another_session("north");
    ck_assert(session_run(&late, NULL, NULL,
                          "BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0;"
                          "SELECT begin_batch('north', 1, 2, 0), claim(8, 'north');"
                          "DELETE FROM holds WHERE thing = 7"));
    ck_assert(!claim(&south, "south", 7) && !claim(&south, "south", 8));
    session_close(&late);
}

START_TEST(a_frozen_world_whose_answers_fill_its_socket_loses_its_locks) {
    Session frozen = another_session("north");
    ck_assert(PQsendQuery(frozen.connection, "BEGIN; SELECT begin_batch('north', 1, 1, 0);"
                                             "SELECT generate_series(1, 1000000); COMMIT"));
    scratch_postgres_await(
        "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'ClientWrite'");
    end_lease_of_north();
    scratch_postgres_await("SELECT pg_try_advisory_xact_lock(10, 0)::int");
    ck_assert_int_eq(scratch_postgres_integer("SELECT sum(batch) FROM world_states"), 0);
    session_close(&frozen);
}

START_TEST(a_second_process_with_a_running_worlds_name_is_refused) {
    ck_assert(!scratch_postgres_open(&spare, "north", NULL));
    ck_assert(strstr(spare.error.message, "north is running already"));
    ck_assert(claim(&north, "north", 7));
    end_lease_of_north();
    open_world(&spare, "north");
    ck_assert_int_eq(count_rows(&south, &HOLDS_TABLE), 0);
    expect_fatal_commit(&north, "has been fenced");
}

// --- Failures of the database. ---

START_TEST(a_commit_is_retried_through_a_lock_and_a_lost_connection) {
    journal_put(&north.journal, &SCRATCH_DEEDS, &(ScratchDeed){0});
    commit(&north);
    journal_put(&north.journal, &SCRATCH_DEEDS, &(ScratchDeed){0});
    Batch batch = scratch_store_take(&north);
    scratch_postgres_run("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0; LOCK deeds");
    ck_assert_int_eq(try_commit(&north, &batch), DATABASE_RETRY);
    scratch_postgres_run("COMMIT");
    ck_assert_int_eq(try_commit(&north, &batch), DATABASE_OK);
    cut_connections();
    ck_assert_int_eq(try_commit(&north, &batch), DATABASE_OK);
    ck_assert_int_eq(scratch_postgres_integer("SELECT count(*) FROM deeds"), 2);
    buffer_free(&batch.changes);
}

START_TEST(a_database_that_has_lost_commits_stops_the_world) {
    ck_assert(claim(&north, "north", 7) && claim(&north, "north", 8));
    scratch_postgres_run("UPDATE world_states SET batch = 0");
    expect_fatal_commit(&north, "has lost the last 2 commits");
}

START_TEST(a_broken_constraint_is_fatal) {
    scratch_postgres_run("ALTER TABLE pets ADD CONSTRAINT no_pets CHECK (false)");
    expect_fatal_commit(&north, "no_pets");
}

START_TEST(commits_are_synchronous_whatever_the_default) {
    scratch_postgres_run(
        "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET synchronous_commit = "
        "off', current_database()); END $$;"
        "ALTER TABLE pets ADD CHECK (current_setting('synchronous_commit') = 'on')");
    cut_connections();
    journal_put(&north.journal, &SCRATCH_PETS, &(ScratchPet){0});
    commit(&north);
    ck_assert_int_eq(count_rows(&south, &SCRATCH_PETS), 1);
}

// --- Messages. ---

static void post(const char *recipient, int64_t thing) {
    WorldMessage message = {.sender = "north", .kind = "note", .thing = thing, .body = "it's"};
    text_copy(message.recipient, sizeof message.recipient, recipient);
    worlds_send(&north.journal, &message);
}

static int64_t next_message(ScratchStore *store) {
    WorldMessage message;
    while (!database_take_message(store->database, &message)) {
        uv_sleep(2);
    }
    ck_assert_str_eq(message.sender, "north");
    ck_assert_str_eq(message.body, "it's");
    return message.thing;
}

START_TEST(messages_come_once_and_in_order_however_connections_fail) {
    enum {
        ROUNDS = 4,
        EACH = 600 // so that the inbox overflows
    };
    for (int64_t thing = 0; thing < ROUNDS * EACH; thing++) {
        post(thing % 2 ? "south" : "", thing);
        post("nowhere", -1);
        if (thing % EACH == EACH - 1) {
            commit(&north);
            cut_connections();
        }
    }
    open_world(&spare, "west");
    for (int64_t thing = 0; thing < ROUNDS * EACH; thing++) {
        ck_assert_int_eq(next_message(&south), thing);
    }
    post("", -2);
    commit(&north);
    ck_assert(next_message(&south) == -2 && next_message(&spare) == -2);
    scratch_postgres_await("SELECT (count(*) = 0)::int FROM world_messages");
    ck_assert(!database_take_message(north.database, &(WorldMessage){0}));
}

// --- The feed, and pruning. ---

static FeedStatus read_feed(int64_t after, size_t *count) {
    FeedPage page = {0};
    bool is_read = database_read_feed(south.database, (FeedQuery){after, 9}, &page, NULL);
    *count = is_read ? page.entries.count : 0;
    feed_page_free(&page);
    return page.status;
}

START_TEST(no_reader_passes_an_id_that_is_still_to_commit) {
    Session slow = another_session("north");
    ck_assert(session_run(&slow, NULL, NULL,
                          "BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0;"
                          "SELECT begin_batch('north', 1, 1, 0);"
                          "INSERT INTO events VALUES (DEFAULT, 0, 0, 'first', '{}')"));
    feed_add(&south.journal, 0, "second", 0, NULL);
    commit(&south);
    size_t count = 0;
    read_feed(0, &count);
    ck_assert_uint_eq(count, 0);
    ck_assert(session_run(&slow, NULL, NULL, "COMMIT"));
    read_feed(0, &count);
    ck_assert_uint_eq(count, 2);
    session_close(&slow);
}

static int64_t events_left(ScratchStore *store, uint32_t days) {
    while (database_prune(store->database, (Retention){days, days}, (DatabaseTime){0})) {
    }
    return scratch_postgres_integer("SELECT count(*) FROM events");
}

START_TEST(logs_age_by_running_time_and_the_longest_retention_counts) {
    for (int i = 0; i < DATABASE_PRUNE_ROWS + 5; i++) {
        feed_add(&north.journal, 0, "old", 0, NULL);
    }
    commit(&north);
    events_left(&south, 0);
    feed_add(&north.journal, 0, "new", 0, NULL);
    commit(&north);
    scratch_postgres_run("UPDATE log_marks SET marked_at = marked_at - interval '9 years'");
    events_left(&south, 1);
    ck_assert_int_eq(events_left(&north, 1), DATABASE_PRUNE_ROWS + 6);

    events_left(&south, 0);
    scratch_postgres_run("UPDATE log_marks SET running_s = 11 * 86400 WHERE running_s > 0");
    ck_assert_int_eq(events_left(&north, 10), DATABASE_PRUNE_ROWS + 6);
    ck_assert_int_eq(events_left(&south, 12), DATABASE_PRUNE_ROWS + 6);
    ck_assert_int_eq(events_left(&south, 9), 1);
    size_t count = 0;
    ck_assert_int_eq(read_feed(0, &count), FEED_BEHIND);
    ck_assert(read_feed(FEED_FROM_OLDEST, &count) == FEED_OK && count == 1);
}

// --- Migrations. ---

START_TEST(a_migration_waits_for_every_world_to_stop_and_an_older_server_is_then_refused) {
    static const char LATER[] = "ALTER TABLE shelves ADD COLUMN price INTEGER NOT NULL DEFAULT 3;\n"
                                "-- SQLite only:\nPRAGMA optimize;\n"
                                "-- Both engines:\nUPDATE shelves SET missing = price;";
    journal_put(&south.journal, &SHELVES_TABLE, &(ShelfRow){"shop", "axe", 1, 0});
    commit(&south);
    scratch_store_close(&south);
    ck_assert(!scratch_postgres_open(&south, "south", LATER));
    ck_assert(strstr(south.error.message, "stop them all"));
    end_lease_of_north();
    ck_assert(!scratch_postgres_open(&south, "south", "DELETE FROM shelves; DROP TABLE unicorns"));
    ck_assert(strstr(south.error.message, "999_later.sql failed"));
    ck_assert_msg(scratch_postgres_open(&south, "south", LATER), "%s", south.error.message);
    ck_assert_int_eq(scratch_postgres_integer("SELECT missing FROM shelves"), 3);
    expect_fatal_commit(&north, "has been fenced");
    ck_assert(!scratch_postgres_open(&north, "north", NULL));
    ck_assert(strstr(north.error.message, "from a newer gatherd"));
}

void test_register(TCase *tests) {
    scratch_postgres_register(tests);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_world_sees_the_shared_rows_and_only_its_own_of_the_rest);
    tcase_add_test(tests, no_two_worlds_get_one_id_even_after_a_restore);
    tcase_add_test(tests, the_list_has_the_worlds_whose_lease_runs);
    tcase_add_test(tests, one_world_holds_a_thing_until_it_lets_go_or_stops);
    tcase_add_test(tests, a_claim_fences_a_holder_whose_lease_has_ended);
    tcase_add_test(tests, a_world_that_was_itself_away_fences_nobody);
    tcase_add_test(tests, a_claim_waits_for_no_other_worlds_commit);
    tcase_add_test(tests, a_frozen_world_whose_answers_fill_its_socket_loses_its_locks);
    tcase_add_test(tests, a_second_process_with_a_running_worlds_name_is_refused);
    tcase_add_test(tests, a_commit_is_retried_through_a_lock_and_a_lost_connection);
    tcase_add_test(tests, a_database_that_has_lost_commits_stops_the_world);
    tcase_add_test(tests, a_broken_constraint_is_fatal);
    tcase_add_test(tests, commits_are_synchronous_whatever_the_default);
    tcase_add_test(tests, messages_come_once_and_in_order_however_connections_fail);
    tcase_add_test(tests, no_reader_passes_an_id_that_is_still_to_commit);
    tcase_add_test(tests, logs_age_by_running_time_and_the_longest_retention_counts);
    tcase_add_test(tests,
                   a_migration_waits_for_every_world_to_stop_and_an_older_server_is_then_refused);
}
