// What only a whole server shows: the disk, restarts and reloads. The functions of the API are
// tested in Lua, in tests/e2e/scripted.
#include "gather/requests.h"
#include "server/host/host_state.h"
#include "server/host/scripts.h"
#include "tests/server/host/operator.h"

static const char ITEMS[] = "[{\"id\":\"coins\",\"stackable\":true}]";

typedef struct {
    FileImage files[2];
} Folder;

static FileSet fill(Folder *folder, const char *script) {
    *folder = (Folder){
        {{"items.json", ITEMS, sizeof ITEMS - 1}, {"scripts/a.lua", script, strlen(script)}}};
    return (FileSet){folder->files, COUNT_OF(folder->files)};
}

static const char *call(SimPlayer *player, const char *name) {
    ck_assert_int_eq(gather_call(player->client, name, NULL), GATHER_OK);
    return sim_await(player, GATHER_EVENT_CALL_RESULT)->json;
}

static const char *refusal_for(SimPlayer *player, const char *name) {
    ck_assert_int_eq(gather_call(player->client, name, NULL), GATHER_OK);
    return sim_await(player, GATHER_EVENT_REFUSED)->reason;
}

static const char BANK[] =
    "gather.leaderboard('paid')\n"
    "gather.rpc('lend', function(player) player:after(60, 'pay', {coins = 3}) end)\n"
    "gather.timer('pay', function(timer) timer.player:exchange{give = timer.data}\n"
    "  timer.player:set('paid', 1) end)\n"
    "gather.rpc('look', function(player) return {player:count('coins'), #gather.top('paid')} end)\n"
    "gather.rpc('spin', function() while true do end end)\n"
    "gather.command('Hello', {}, function() return 'old' end)";

START_TEST(a_timer_fires_once_across_crashes_and_reloads) {
    Folder folder;
    Sim *sim = sim_create(&(SimDef){.files = fill(&folder, BANK)});
    call(sim_join(sim, "Ann"), "lend");
    sim_crash_server(sim, false);
    sim_start_server(sim);
    sim_command(sim, "/Reload");
    ck_assert_str_eq(call(sim_join(sim, "Ann"), "look"), "[0,0]");
    for (int i = 0; i < 2; i++) {
        sim_run(sim, 70 * US_PER_S);
        sim_crash_server(sim, false);
        sim_start_server(sim);
        ck_assert_str_eq(call(sim_join(sim, "Ann"), "look"), "[3,1]");
    }
    sim_destroy(sim);
}

START_TEST(erasing_a_player_ends_their_timers_and_scores) {
    Folder folder;
    Sim *sim = sim_create(&(SimDef){.files = fill(&folder, BANK)});
    SimPlayer *ann = sim_join(sim, "Ann");
    call(ann, "lend");
    sim_run(sim, 70 * US_PER_S);
    call(ann, "lend");
    sim_command(sim, "/Kick Ann");
    sim_command(sim, "/Erase Ann confirm");
    sim_run(sim, 70 * US_PER_S);
    ck_assert_str_eq(call(sim_join(sim, "Bob"), "look"), "[0,0]");
    ck_assert_uint_eq(scripts_counters(sim->host->scripts).failures, 0);
    sim_destroy(sim);
}

START_TEST(a_reload_is_whole_or_nothing) {
    Folder folder;
    Sim *sim = sim_create(&(SimDef){.files = fill(&folder, BANK)});
    SimPlayer *ann = sim_join(sim, "Ann");
    fill(&folder,
         "gather.command('Hello', {}, function() return 'new' end)\ngather.on('jioned', print)");
    folder.files[0] = (FileImage){"items.json", "[{\"id\":\"gold\"}]", 15};
    operator_is_refused(sim, "/Reload",
                        "scripts/a.lua:2: there is no event \"jioned\"; did you mean");
    operator_reads(sim, "/Hello", "old");
    operator_is_refused(sim, "/Give Ann gold", "no item");

    fill(&folder, "gather.command('Bye', {help = 'Waves.'}, function() return 'new' end)");
    sim_command(sim, "/Reload");
    operator_reads(sim, "/bye", "new");
    operator_reads(sim, "/Help", "Waves.");
    operator_reads(sim, "/Complete By", "Bye");
    operator_is_refused(sim, "/Hello", "no command");
    ck_assert_str_eq(refusal_for(ann, "look"), "unknownCall");
    sim_destroy(sim);
}

START_TEST(a_player_who_keeps_using_up_the_budget_is_slowed) {
    Folder folder;
    Sim *sim = sim_create(&(SimDef){.files = fill(&folder, BANK)});
    SimPlayer *ann = sim_join(sim, "Ann");
    SimPlayer *bob = sim_join(sim, "Bob");
    for (int i = 0; i < 100; i++) {
        gather_call(ann->client, "spin", NULL);
    }
    ck_assert_str_eq(sim_await(ann, GATHER_EVENT_REFUSED)->reason, "scriptFailed");
    ck_assert_str_eq(call(bob, "look"), "[0,0]");
    sim_run(sim, US_PER_S);
    ck_assert_uint_le(scripts_counters(sim->host->scripts).failures, 5);
    ASSERT_CONTAINS(buffer_text(&sim->log), "scripts/a.lua:6: this run is over its budget");
    sim_destroy(sim);
}

START_TEST(a_crowd_that_meets_an_endless_loop_does_not_hold_up_the_turn) {
    Folder folder;
    Sim *sim = sim_create(&(SimDef){.files = fill(&folder, BANK)});
    SimPlayer *crowd[12];
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        crowd[i] = sim_join(sim, (char[]){'P', 'x', (char)('a' + i), '\0'});
    }
    sim->stalled_until_us = sim->network.now_us + US_PER_S; // so that all arrive in one turn
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        gather_call(crowd[i]->client, "spin", NULL);
    }
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        sim_await(crowd[i], GATHER_EVENT_REFUSED);
    }
    ck_assert_uint_le(scripts_counters(sim->host->scripts).runs, 5);
    ck_assert_str_eq(call(crowd[0], "look"), "[0,0]");
    sim_destroy(sim);
}

START_TEST(timers_wait_for_a_failing_disk) {
    Folder folder;
    Sim *sim = sim_create(&(SimDef){.files = fill(&folder, BANK)});
    SimPlayer *ann = sim_join(sim, "Ann");
    call(ann, "lend");
    sim->disk.failing = true;
    sim_run(sim, 90 * US_PER_S);
    ck_assert_str_eq(refusal_for(ann, "look"), "storage");
    sim->disk.failing = false;
    sim_run(sim, 30 * US_PER_S);
    ck_assert_str_eq(call(ann, "look"), "[3,1]");
    sim_destroy(sim);
}

START_TEST(what_the_left_handler_does_is_stored_at_a_stop) {
    Folder folder;
    const char *script = "gather.on('left', function(event) event.player:set('left', 7) end)\n"
                         "gather.rpc('left', function(player) return player:get('left') end)";
    Sim *sim = sim_create(&(SimDef){.files = fill(&folder, script)});
    sim_join(sim, "Ann");
    sim_stop_server(sim);
    sim_start_server(sim);
    ck_assert_str_eq(call(sim_join(sim, "Ann"), "left"), "7");
    sim_destroy(sim);
}

void test_register(TCase *tests) {
    tcase_add_test(tests, a_timer_fires_once_across_crashes_and_reloads);
    tcase_add_test(tests, erasing_a_player_ends_their_timers_and_scores);
    tcase_add_test(tests, a_reload_is_whole_or_nothing);
    tcase_add_test(tests, a_player_who_keeps_using_up_the_budget_is_slowed);
    tcase_add_test(tests, a_crowd_that_meets_an_endless_loop_does_not_hold_up_the_turn);
    tcase_add_test(tests, timers_wait_for_a_failing_disk);
    tcase_add_test(tests, what_the_left_handler_does_is_stored_at_a_stop);
}
