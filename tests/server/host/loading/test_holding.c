// A character is in one world at a time. tests/soak does the same with faults at random.
#include "gather/requests.h"
#include "server/host/host_state.h"
#include "tests/server/host/operator.h"
#include "tests/sim/cluster.h"

static const char ITEMS[] = "[{\"id\":\"coins\",\"stackable\":true}]";

static const char SCRIPT[] =
    "gather.rpc('count', function(player) return player:count('coins') end)\n"
    "gather.rpc('earn', function(player) player:exchange{give = {coins = 1}} end)\n"
    "gather.rpc('lend', function(player) player:after(60, 'pay') end)\n"
    "gather.timer('pay', function(timer) timer.player:exchange{give = {coins = 5}} end)\n"
    "gather.rpc('tip', function(_, name) gather.player(name):exchange{give = {coins = 1}} end)\n";

// They have run for long enough to judge each other's leases.
static SimCluster *create(void) {
    static const FileImage FILES[] = {{"items.json", ITEMS, sizeof ITEMS - 1},
                                      {"scripts/a.lua", SCRIPT, sizeof SCRIPT - 1}};
    SimCluster *cluster = sim_cluster_create(&(SimDef){.files = {FILES, COUNT_OF(FILES)}}, 2);
    sim_start_server(cluster->worlds[0]);
    sim_run(cluster->worlds[0], 100 * US_PER_S); // so their clocks differ
    sim_start_server(cluster->worlds[1]);
    sim_run(cluster->worlds[0], WORLD_LEASE_S * US_PER_S);
    return cluster;
}

static const char *call(SimPlayer *player, const char *name, const char *args) {
    ck_assert_int_eq(gather_call(player->client, name, args), GATHER_OK);
    return sim_await(player, GATHER_EVENT_CALL_RESULT)->json;
}

static size_t count_holds(const SimCluster *cluster) {
    return memory_store_count(cluster->database.rows, "holds");
}

START_TEST(a_login_takes_over_at_once_from_a_world_that_answers) {
    SimCluster *cluster = create();
    SimPlayer *first = sim_join(cluster->worlds[0], "Ann");
    call(first, "earn", NULL);
    uint64_t start_us = *cluster->database.now_us;
    SimPlayer *second = sim_join(cluster->worlds[1], "Ann");
    ck_assert_uint_lt(*cluster->database.now_us - start_us, 200 * US_PER_MS);
    ck_assert_str_eq(sim_await(first, GATHER_EVENT_DISCONNECTED)->reason, "replaced");
    ck_assert_str_eq(call(second, "count", NULL), "1");
    ck_assert_uint_eq(cluster->database.fencings, 0);
    gather_leave(second->client);
    SIM_RUN_UNTIL(cluster->worlds[0], count_holds(cluster) == 0);
    sim_cluster_destroy(cluster);
}

START_TEST(a_frozen_world_loses_the_character_with_its_lease_and_never_writes_again) {
    SimCluster *cluster = create();
    Sim *frozen = cluster->worlds[0];
    SimPlayer *first = sim_join(frozen, "Ann");
    call(first, "earn", NULL);
    uint64_t start_us = frozen->network.now_us;
    frozen->stalled_until_us = start_us + 14 * US_PER_S;
    gather_call(first->client, "earn", NULL);
    SimPlayer *second = sim_join(cluster->worlds[1], "Ann");
    ck_assert_uint_gt(frozen->network.now_us - start_us, (WORLD_LEASE_S - 1) * US_PER_S);
    ck_assert_uint_lt(frozen->network.now_us - start_us, (WORLD_LEASE_S + 1) * US_PER_S);
    SIM_RUN_UNTIL(frozen, frozen->host == NULL);
    ck_assert_uint_eq(sim_count(first, GATHER_EVENT_CALL_RESULT), 1);
    ck_assert_str_eq(call(second, "count", NULL), "1");
    ck_assert_uint_eq(memory_store_count(cluster->database.rows, "item_changes"), 1);
    sim_cluster_destroy(cluster);
}

START_TEST(a_world_that_does_not_know_that_it_is_fenced_welcomes_nobody) {
    SimCluster *cluster = create();
    Sim *cut_off = cluster->worlds[0];
    sim_join(cut_off, "Ann");
    sim_run(cut_off, US_PER_S);
    cut_off->session->cut_off_until_us = cut_off->network.now_us + 14 * US_PER_S;
    call(sim_join(cluster->worlds[1], "Ann"), "earn", NULL);
    SimPlayer *again = sim_connect(cut_off, (GatherClientDef){.name = "Ann"});
    SIM_RUN_UNTIL(cut_off, cut_off->host == NULL);
    ck_assert_uint_eq(sim_count(again, GATHER_EVENT_JOINED), 0);
    sim_cluster_destroy(cluster);
}

START_TEST(commands_and_scripts_borrow_an_absent_player_and_leave_a_playing_one) {
    SimCluster *cluster = create();
    SimPlayer *ann = sim_join(cluster->worlds[0], "Ann");
    SimPlayer *bob = sim_join(cluster->worlds[1], "Bob");
    gather_call(bob->client, "tip", "\"Ann\"");
    ck_assert_str_eq(sim_await(bob, GATHER_EVENT_REFUSED)->reason, "elsewhere");
    ck_assert_str_eq(call(ann, "count", NULL), "0");

    sim_command(cluster->worlds[0], "/Kick Ann");
    sim_type(cluster->worlds[0], true, "/Give Ann coins 10");
    sim_type(cluster->worlds[1], true, "/Give Ann coins 100");
    call(bob, "tip", "\"Ann\"");
    sim_run(cluster->worlds[0], US_PER_S);
    ck_assert_uint_eq(count_holds(cluster), 1);
    ck_assert_str_eq(call(sim_join(cluster->worlds[1], "Ann"), "count", NULL), "111");
    sim_cluster_destroy(cluster);
}

START_TEST(a_timer_keeps_its_time_in_another_world_and_with_none) {
    SimCluster *cluster = create();
    Sim *second = cluster->worlds[1];
    call(sim_join(cluster->worlds[0], "Ann"), "lend", NULL);
    SimPlayer *ann = sim_join(second, "Ann");
    sim_run(second, 58 * US_PER_S);
    ck_assert_str_eq(call(ann, "count", NULL), "0");
    sim_run(second, 4 * US_PER_S);
    ck_assert_str_eq(call(ann, "count", NULL), "5");

    call(ann, "lend", NULL);
    sim_crash_server(second, false);
    sim_run(second, 80 * US_PER_S);
    ck_assert_uint_eq(memory_store_count(cluster->database.rows, "item_changes"), 2);
    ck_assert_uint_eq(accounts_count(cluster->worlds[0]->host->accounts), 1);
    sim_cluster_destroy(cluster);
}

START_TEST(each_world_comes_to_count_the_others_accounts) {
    SimCluster *cluster = create();
    sim_join(cluster->worlds[0], "Ann");
    SIM_RUN_UNTIL(cluster->worlds[1], accounts_count(cluster->worlds[1]->host->accounts) == 1);
    sim_cluster_destroy(cluster);
}

void test_register(TCase *tests) {
    tcase_add_test(tests, a_login_takes_over_at_once_from_a_world_that_answers);
    tcase_add_test(tests, a_frozen_world_loses_the_character_with_its_lease_and_never_writes_again);
    tcase_add_test(tests, a_world_that_does_not_know_that_it_is_fenced_welcomes_nobody);
    tcase_add_test(tests, commands_and_scripts_borrow_an_absent_player_and_leave_a_playing_one);
    tcase_add_test(tests, a_timer_keeps_its_time_in_another_world_and_with_none);
    tcase_add_test(tests, each_world_comes_to_count_the_others_accounts);
}
