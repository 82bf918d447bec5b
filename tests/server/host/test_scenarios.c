// The whole server with real clients, in simulated time.
#include "base/humanoid.h"
#include "base/text.h"
#include "server/host/host_state.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <string.h>

static Sim *sim;

static void set_up(void) {
    sim = sim_create(&(SimDef){.seed = 1});
}

static void tear_down(void) {
    sim_destroy(sim);
}

static uint32_t carried(const SimPlayer *player, const char *id) {
    uint32_t count = 0;
    uint32_t total = 0;
    const GatherStack *bag = gather_bag(player->client, &count);
    for (uint32_t i = 0; i < count; i++) {
        total += bag[i].item == sim_item(player, id) ? bag[i].quantity : 0;
    }
    return total;
}

static void start_on_a_new(SimPlayer *player, const char *kind) {
    const cJSON *spawned = sim_command(sim, "/Spawn %s 1 0 0", kind);
    uint32_t id = (uint32_t)cJSON_GetNumberValue(cJSON_GetObjectItem(spawned, "resourceId"));
    gather_start_gathering(player->client, id);
}

static void stream_bodies(SimPlayer *const *players, size_t count, uint64_t duration_us) {
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    for (uint64_t done_us = 0; done_us < duration_us; done_us += 34 * US_PER_MS) {
        body.hips[0] = (float)(done_us % US_PER_S) / 1e7f; // a body at rest is sent less often
        for (size_t i = 0; i < count; i++) {
            gather_send_body(players[i]->client, &body, 0);
        }
        sim_run(sim, 34 * US_PER_MS);
    }
}

START_TEST(each_skill_shows_its_tool_to_watchers_and_late_arrivals) {
    static const char *const WORK[][2] = {{"tree_birch", "bronze_hatchet"},
                                          {"rock_copper", "bronze_pickaxe"},
                                          {"spot_shallows", "small_net"}};
    SimPlayer *worker = sim_join(sim, "Worker");
    SimPlayer *watcher = sim_join(sim, "Watcher");
    start_on_a_new(worker, WORK[_i][0]);
    SimPlayer *everyone[] = {worker, watcher, sim_join(sim, "Late")};
    for (size_t i = 0; i < COUNT_OF(everyone); i++) {
        const GatherEvent *shown = sim_await(everyone[i], GATHER_EVENT_TOOL_SHOWN);
        ck_assert_uint_eq(shown->player_id, worker->id);
        ck_assert_uint_eq(shown->item, sim_item(worker, WORK[_i][1]));
    }
    sim_await(worker, GATHER_EVENT_ITEM_GAINED);
    gather_stop_gathering(worker->client);
    sim_run(sim, US_PER_S);
    for (size_t i = 0; i < COUNT_OF(everyone); i++) {
        ck_assert_uint_eq(sim_count(everyone[i], GATHER_EVENT_TOOL_HIDDEN), 1);
    }
}
END_TEST

START_TEST(a_change_is_told_only_once_it_is_on_disk_and_poses_do_not_wait) {
    SimPlayer *owner = sim_join(sim, "Owner");
    SimPlayer *watcher = sim_join(sim, "Watcher");
    sim->disk.commit_us = 2 * US_PER_S;
    gather_equip(owner->client, sim_item(owner, "bronze_hatchet"));
    gather_chat(owner->client, "look");
    sim_run(sim, 100 * US_PER_MS);
    SimPlayer *late = sim_connect(sim, (GatherClientDef){.name = "Late"});
    stream_bodies(&owner, 1, 1500 * US_PER_MS);
    ck_assert_uint_eq(gather_self(owner->client)->equipment_count, 0);
    ck_assert_uint_eq(gather_player(watcher->client, owner->id)->equipment_count, 0);
    ck_assert_uint_eq(sim_count(watcher, GATHER_EVENT_CHAT), 0);
    ck_assert_uint_eq(sim_count(late, GATHER_EVENT_JOINED), 0);
    ck_assert_uint_gt(sim_count(watcher, GATHER_EVENT_BODY_POSE), 40);

    sim_await(watcher, GATHER_EVENT_CHAT);
    ck_assert_uint_eq(gather_player(watcher->client, owner->id)->equipment_count, 1);
}
END_TEST

START_TEST(what_was_told_outlives_a_crash) {
    SimPlayer *player = sim_join(sim, "Miner");
    sim->disk.commit_us = 300 * US_PER_MS;
    start_on_a_new(player, "rock_copper");
    sim_await(player, GATHER_EVENT_ITEM_GAINED);
    sim_crash_server(sim, false);
    sim_start_server(sim);
    SimPlayer *again = sim_join(sim, "Miner");
    ck_assert_uint_eq(again->id, player->id);
    ck_assert_uint_eq(carried(again, "copper_ore"), 1);
    ck_assert_uint_eq(carried(again, "bronze_pickaxe"), 1);
}
END_TEST

START_TEST(a_failing_disk_refuses_changes_says_so_and_recovers) {
    SimPlayer *owner = sim_join(sim, "Owner");
    SimPlayer *watcher = sim_join(sim, "Watcher");
    sim->disk.failing = true;
    gather_equip(owner->client, sim_item(owner, "bronze_hatchet"));
    ck_assert_str_eq(sim_await(owner, GATHER_EVENT_NOTICE)->reason, "storage");
    gather_drop(owner->client, sim_item(owner, "bronze_pickaxe"), 1);
    ck_assert_str_eq(sim_await(owner, GATHER_EVENT_REFUSED)->reason, "storage");
    stream_bodies(&owner, 1, US_PER_S);
    ck_assert_uint_gt(sim_count(watcher, GATHER_EVENT_BODY_POSE), 25);
    ck_assert_uint_eq(gather_self(owner->client)->equipment_count, 0);

    sim->disk.failing = false;
    SIM_RUN_UNTIL(sim, gather_self(owner->client)->equipment_count == 1);
    ck_assert_uint_eq(carried(owner, "bronze_pickaxe"), 1);
}
END_TEST

START_TEST(a_second_login_replaces_the_first_with_its_state) {
    SimPlayer *watcher = sim_join(sim, "Watcher");
    SimPlayer *first = sim_join(sim, "Twin");
    sim->disk.commit_us = 500 * US_PER_MS;
    gather_drop(first->client, sim_item(first, "bronze_hatchet"), 1);
    SimPlayer *second = sim_join(sim, "Twin");
    ck_assert_str_eq(sim_await(first, GATHER_EVENT_DISCONNECTED)->reason, "replaced");
    ck_assert_uint_eq(second->id, first->id);
    ck_assert_uint_eq(carried(second, "bronze_hatchet"), 0);
    sim_run(sim, 2 * US_PER_S);
    ck_assert_uint_eq(sim_count(watcher, GATHER_EVENT_PLAYER_ENTERED), 2);
    ck_assert_uint_eq(sim_count(watcher, GATHER_EVENT_PLAYER_LEFT), 1);
}
END_TEST

START_TEST(vanishing_in_a_session_leaves_no_ghost) {
    SimPlayer *watcher = sim_join(sim, "Watcher");
    SimPlayer *fisher = sim_join(sim, "Fisher");
    start_on_a_new(fisher, "spot_shallows");
    sim_await(watcher, GATHER_EVENT_TOOL_SHOWN);
    sim_player_destroy(fisher);
    sim_await(watcher, GATHER_EVENT_PLAYER_LEFT);
    ck_assert_uint_eq(sim_count(watcher, GATHER_EVENT_TOOL_HIDDEN), 1);
    ck_assert_uint_eq(host_player_count(sim->host), 1);
}
END_TEST

START_TEST(stopping_tells_players_and_stores_where_they_stood) {
    SimPlayer *player = sim_join(sim, "Walker");
    double place[3];
    memcpy(place, gather_self(player->client)->position, sizeof place);
    place[0] += 1.0;
    gather_move(player->client, place, 0);
    sim_run(sim, US_PER_S);
    sim_stop_server(sim);
    ck_assert_str_eq(sim_await(player, GATHER_EVENT_DISCONNECTED)->reason, "shutdown");
    sim_start_server(sim);
    ck_assert_double_eq_tol(gather_self(sim_join(sim, "Walker")->client)->position[0], place[0],
                            0.001);
}
END_TEST

START_TEST(poses_go_through_enet_when_the_lane_falls_silent) {
    SimPlayer *sender = sim_join(sim, "Sender");
    SimPlayer *watcher = sim_join(sim, "Watcher");
    GatherStats stats = {.size = sizeof stats};
    stream_bodies(&sender, 1, US_PER_S);
    gather_stats(watcher->client, &stats);
    ck_assert(stats.on_lane);

    sim->conditions.blocks_lane = true;
    stream_bodies(&sender, 1, 5 * US_PER_S);
    size_t before = sim_count(watcher, GATHER_EVENT_BODY_POSE);
    stream_bodies(&sender, 1, US_PER_S);
    ck_assert_uint_ge(sim_count(watcher, GATHER_EVENT_BODY_POSE) - before, 28);
}
END_TEST

START_TEST(the_legacy_toggle_reaches_everyone_and_stops_bodies) {
    SimPlayer *players[] = {sim_join(sim, "One"), sim_join(sim, "Two")};
    stream_bodies(players, 2, US_PER_S);
    sim_command(sim, "/ToggleLegacyHandPose");
    sim_run(sim, 200 * US_PER_MS);
    size_t before = sim_count(players[0], GATHER_EVENT_BODY_POSE);
    stream_bodies(players, 2, US_PER_S);
    ck_assert_uint_eq(sim_count(players[0], GATHER_EVENT_BODY_POSE), before);
    ck_assert_uint_eq(sim_count(players[1], GATHER_EVENT_SETTINGS), 2);
    ck_assert(gather_session(sim_join(sim, "Late")->client)->use_legacy_hand_pose);
}
END_TEST

static void ignore(SimPlayer *player, const GatherEvent *event) {
    (void)player;
    (void)event;
}

START_TEST(a_crowd_of_more_than_255_all_see_each_other_over_a_bad_network) {
    sim->conditions = (SimConditions){.delay_us = 20000, .loss = 0.05, .duplication = 0.05};
    SimPlayer *players[260];
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        char name[16];
        text_format(name, sizeof name, "Player%zu", i);
        players[i] = sim_connect(sim, (GatherClientDef){.name = name});
        players[i]->listen = ignore;
    }
    for (size_t i = 0; i < COUNT_OF(players); i++) {
        SIM_RUN_UNTIL(sim, gather_player_count(players[i]->client) == COUNT_OF(players) - 1);
    }
}
END_TEST

START_TEST(an_empty_server_sleeps) {
    sim_run(sim, 10 * US_PER_S);
    uint64_t before = sim->server_turns;
    sim_run(sim, 3600 * US_PER_S);
    ck_assert_uint_lt(sim->server_turns - before, 360);
}
END_TEST

static uint64_t digest_of_a_run(uint64_t seed) {
    sim_destroy(sim);
    sim = sim_create(&(SimDef){.seed = seed});
    sim->conditions = (SimConditions){.delay_us = 20000, .jitter_us = 30000, .loss = 0.1};
    SimPlayer *players[] = {sim_join(sim, "One"), sim_join(sim, "Two")};
    start_on_a_new(players[0], "spot_shallows");
    stream_bodies(players, 2, 20 * US_PER_S);
    return sim->network.digest;
}

START_TEST(one_seed_gives_one_run) {
    uint64_t digest = digest_of_a_run(7);
    ck_assert_uint_eq(digest_of_a_run(7), digest);
    ck_assert_uint_ne(digest_of_a_run(8), digest);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, each_skill_shows_its_tool_to_watchers_and_late_arrivals, 0, 3);
    tcase_add_test(tests, a_change_is_told_only_once_it_is_on_disk_and_poses_do_not_wait);
    tcase_add_test(tests, what_was_told_outlives_a_crash);
    tcase_add_test(tests, a_failing_disk_refuses_changes_says_so_and_recovers);
    tcase_add_test(tests, a_second_login_replaces_the_first_with_its_state);
    tcase_add_test(tests, vanishing_in_a_session_leaves_no_ghost);
    tcase_add_test(tests, stopping_tells_players_and_stores_where_they_stood);
    tcase_add_test(tests, poses_go_through_enet_when_the_lane_falls_silent);
    tcase_add_test(tests, the_legacy_toggle_reaches_everyone_and_stops_bodies);
    tcase_add_test(tests, a_crowd_of_more_than_255_all_see_each_other_over_a_bad_network);
    tcase_add_test(tests, an_empty_server_sleeps);
    tcase_add_test(tests, one_seed_gives_one_run);
}
