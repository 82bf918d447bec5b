// Players who are only in the database: logins, commands and scripts reach them all the same.
#include "base/text.h"
#include "gather/requests.h"
#include "gather/social.h"
#include "server/game/admin.h"
#include "server/host/host_state.h"
#include "server/host/loading/residents.h"
#include "server/host/scripts.h"
#include "server/host/scripts/script_limits.h"
#include "tests/server/host/operator.h"

#include <stdlib.h>

static const char ITEMS[] = "[{\"id\":\"coins\",\"stackable\":true}]";

static const char SCRIPT[] =
    "gather.leaderboard('score') gather.leaderboard('time', 'lowest')\n"
    "gather.command('Score', {usage = 'NAME BOARD POINTS'}, function(player, board, points)\n"
    "  player:set(board, tonumber(points)) return player:rank(board) end)\n"
    "gather.command('Top', {usage = 'BOARD'}, function(board) local top = gather.top(board, 100)\n"
    "  return {top[1].player.name, top[1].score, top[100].player.name, top[100].rank} end)\n"
    "gather.command('Race', {usage = 'NAME'}, function(player)\n"
    "  player:set('time', 1e6 + gather.clock()) return player:rank('time') end)\n"
    "gather.command('Lend', {usage = 'NAME'}, function(player) player:after(60, 'pay') end)\n"
    "gather.timer('pay', function(timer) timer.player:exchange{give = {coins = 1}} end)\n"
    "gather.rpc('tip', function(player, name)\n"
    "  player:exchange{give = {coins = 1}}\n"
    "  local ok, other = pcall(gather.player, name)\n"
    "  if not ok then return other.reason end\n"
    "  other:exchange{give = {coins = 10}}\n"
    "  return {player:count('coins'), other:count('coins')} end)\n"
    "gather.rpc('count', function(player) return player:count('coins') end)\n"
    "gather.rpc('everyone', function() for id = 1, 1000 do gather.player(id) end end)\n"
    "gather.on('chat', function(event) event.player:exchange{give = {coins = 100}} end)\n"
    "gather.on('chat', function(event) gather.player(event.text):exchange{give = {coins = 1}} "
    "end)\n"
    "gather.on('left', function(event) event.player:set('hasLeft', true) end)\n";

static Sim *create(void) {
    static const FileImage FILES[] = {{"items.json", ITEMS, sizeof ITEMS - 1},
                                      {"scripts/a.lua", SCRIPT, sizeof SCRIPT - 1}};
    return sim_create(&(SimDef){.files = {FILES, COUNT_OF(FILES)}});
}

static uint32_t visit(Sim *sim, const char *name) {
    SimPlayer *player = sim_join(sim, name);
    uint32_t id = player->id;
    size_t others = residents_count(sim->host->residents) - 1;
    gather_leave(player->client);
    SIM_RUN_UNTIL(sim, residents_count(sim->host->residents) == others);
    sim_player_destroy(player);
    return id;
}

static const char *call(SimPlayer *player, const char *name, const char *args) {
    ck_assert_int_eq(gather_call(player->client, name, args), GATHER_OK);
    return sim_await(player, GATHER_EVENT_CALL_RESULT)->json;
}

static double coins_of(Sim *sim, const char *name) {
    sim_command(sim, "/Inspect %s", name);
    return operator_member(sim, "inventory")->child ? operator_number(sim, "inventory.0.quantity")
                                                    : 0;
}

START_TEST(a_player_leaves_memory_only_once_their_last_change_is_stored) {
    Sim *sim = create();
    visit(sim, "Ann");
    ck_assert_uint_eq(admin_counters(sim->host->game).characters, 0);
    sim->disk.commit_us = US_PER_S;
    sim_type(sim, true, "/Give Ann coins 3");
    sim_run(sim, US_PER_S / 2);
    ck_assert_uint_eq(admin_counters(sim->host->game).characters, 1);
    ck_assert_str_eq(call(sim_join(sim, "Ann"), "count", NULL), "3");
    sim_command(sim, "/Kick Ann");
    SIM_RUN_UNTIL(sim, admin_counters(sim->host->game).characters == 0);
    sim_command(sim, "/Inspect Ann");
    ck_assert_str_eq(operator_text(sim, "values.0.name"), "hasLeft");
    sim_destroy(sim);
}

START_TEST(commands_that_are_piped_in_take_effect_in_order) {
    Sim *sim = create();
    visit(sim, "Ann");
    sim_type(sim, true, "/Rename Ann Bea");
    sim_type(sim, true, "/Give Bea coins 3");
    sim_type(sim, true, "/Take Bea coins 1");
    ck_assert_double_eq(coins_of(sim, "Bea"), 2);
    operator_is_refused(sim, "/Inspect Ann", "no player");
    operator_is_refused(sim, "/Inspect Bee", "did you mean Bea");
    sim_destroy(sim);
}

START_TEST(of_two_who_want_names_that_look_alike_at_once_one_gets_in) {
    Sim *sim = create();
    sim->disk.commit_us = sim->disk.query_us = 50 * US_PER_MS;
    sim_connect(sim, (GatherClientDef){.name = "BOB", .flags = GATHER_NO_RECONNECT});
    SimPlayer *second = sim_connect(sim, (GatherClientDef){.name = "B0B"});
    ck_assert_str_eq(sim_await(second, GATHER_EVENT_DISCONNECTED)->reason, "nameTaken");
    ck_assert_uint_eq(memory_store_count(sim->disk.store, "accounts"), 1);
    sim_destroy(sim);
}

START_TEST(a_database_that_cannot_be_read_never_makes_a_player_new) {
    Sim *sim = create();
    visit(sim, "Ann");
    sim_command(sim, "/Give Ann coins 3");
    SimPlayer *bob = sim_join(sim, "Bob");
    sim->disk.is_unreadable = true;
    SimPlayer *ann = sim_connect(sim, (GatherClientDef){.name = "Ann"});
    ck_assert_str_eq(sim_await(ann, GATHER_EVENT_DISCONNECTED)->reason, "storage");
    operator_is_refused(sim, "/Give Ann coins", "disk I/O error");
    operator_is_refused(sim, "/Allow Ann", "disk I/O error");
    operator_is_refused(sim, "/Accounts", "disk I/O error");
    ck_assert_str_eq(call(bob, "tip", "\"Ann\""), "\"storage\"");
    sim->disk.is_unreadable = false;
    ck_assert_str_eq(call(sim_join(sim, "Ann"), "count", NULL), "3");
    sim_destroy(sim);
}

START_TEST(a_call_that_waits_for_a_player_happens_once_and_in_its_turn) {
    Sim *sim = create();
    visit(sim, "Ann");
    SimPlayer *bob = sim_join(sim, "Bob");
    sim->disk.query_us = 100 * US_PER_MS;
    gather_call(bob->client, "tip", "\"Ann\"");
    gather_call(bob->client, "count", NULL);
    ck_assert_str_eq(sim_await(bob, GATHER_EVENT_CALL_RESULT)->json, "[1,10]");
    ck_assert_str_eq(sim_await(bob, GATHER_EVENT_CALL_RESULT)->json, "1");
    ck_assert_uint_eq(scripts_counters(sim->host->scripts).failures, 0);
    SIM_RUN_UNTIL(sim, residents_count(sim->host->residents) == 1);

    sim->disk.query_us = 100;
    gather_call(bob->client, "everyone", NULL);
    ck_assert_str_eq(sim_await(bob, GATHER_EVENT_REFUSED)->reason, "scriptFailed");
    ASSERT_CONTAINS(buffer_text(&sim->log), "at most 256 players who are not online");
    sim_destroy(sim);
}

START_TEST(of_an_events_handlers_only_the_one_that_waited_runs_again) {
    Sim *sim = create();
    visit(sim, "Ann");
    gather_chat(sim_join(sim, "Bob")->client, "Ann");
    sim_run(sim, US_PER_S);
    ck_assert_double_eq(coins_of(sim, "Ann"), 1);
    ck_assert_double_eq(coins_of(sim, "Bob"), 100);
    sim_destroy(sim);
}

START_TEST(an_absent_player_can_be_blocked_and_is_named_at_the_next_login) {
    Sim *sim = create();
    uint32_t ann_id = visit(sim, "Ann");
    SimPlayer *bob = sim_join(sim, "Bob");
    gather_block(bob->client, ann_id);
    ck_assert_str_eq(sim_await(bob, GATHER_EVENT_BLOCK)->text, "Ann");
    operator_restart(sim);
    sim_command(sim, "/Rename Ann Bea");
    ck_assert_str_eq(sim_await(sim_join(sim, "Bob"), GATHER_EVENT_BLOCK)->text, "Bea");
    operator_restart(sim);
    sim_command(sim, "/Erase Bea confirm");
    ck_assert_uint_eq(memory_store_count(sim->disk.store, "blocks"), 0);
    sim_destroy(sim);
}

enum {
    CROWD = SCRIPT_BOARD_ROWS + 50
};

static const char *result_of(Sim *sim) {
    static char text[256];
    cJSON_PrintPreallocated((cJSON *)operator_member(sim, "result"), text, sizeof text, false);
    return text;
}

START_TEST(leaderboards_and_timers_cover_more_players_than_memory_keeps) {
    Sim *sim = create();
    for (int i = 1; i <= CROWD; i++) {
        char name[16];
        text_format(name, sizeof name, "P%d", i);
        visit(sim, name);
        sim_command(sim, "/Score %s score %d.5", name, i - 100);
        sim_command(sim, "/Score %s time %d", name, i);
        ck_assert_double_eq(operator_number(sim, "result"), i);
        sim_command(sim, "/Lend %s", name);
    }
    for (int start = 0; start < 2; start++) {
        sim_command(sim, "/Top score");
        ck_assert_str_eq(result_of(sim), "[\"P306\",206.5,\"P207\",100]");
        sim_command(sim, "/Score P1 score -98.5");
        ck_assert_double_eq(operator_number(sim, "result"), CROWD - 1);
        operator_restart(sim);
    }
    // The best fall behind, until those who were not in memory are at the top.
    for (int i = 1; i <= 200; i++) {
        sim_command(sim, "/Race P%d", i);
        ck_assert_double_eq(operator_number(sim, "result"), CROWD);
    }
    sim_command(sim, "/Rename P201 Ann");
    sim_command(sim, "/Top time");
    ck_assert_str_eq(result_of(sim), "[\"Ann\",201,\"P300\",100]");

    sim_run(sim, 100 * US_PER_S);
    ck_assert_uint_eq(memory_store_count(sim->disk.store, "item_changes"), CROWD);
    ck_assert_uint_eq(residents_count(sim->host->residents), 0);
    sim_command(sim, "/Accounts p");
    ck_assert_double_eq(operator_number(sim, "total"), CROWD - 1);
    ck_assert_int_eq(cJSON_GetArraySize(operator_member(sim, "accounts")), CROWD - 1);
    sim_destroy(sim);
}

void test_register(TCase *tests) {
    tcase_add_test(tests, a_player_leaves_memory_only_once_their_last_change_is_stored);
    tcase_add_test(tests, commands_that_are_piped_in_take_effect_in_order);
    tcase_add_test(tests, of_two_who_want_names_that_look_alike_at_once_one_gets_in);
    tcase_add_test(tests, a_database_that_cannot_be_read_never_makes_a_player_new);
    tcase_add_test(tests, a_call_that_waits_for_a_player_happens_once_and_in_its_turn);
    tcase_add_test(tests, of_an_events_handlers_only_the_one_that_waited_runs_again);
    tcase_add_test(tests, an_absent_player_can_be_blocked_and_is_named_at_the_next_login);
    tcase_add_test(tests, leaderboards_and_timers_cover_more_players_than_memory_keeps);
}
