#include "libgather/core/client_limits.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

static Sim *sim;

static void start(void) {
    sim = sim_create(&(SimDef){.seed = 1});
}

static void stop(void) {
    sim_destroy(sim);
}

static GatherState state_of(const SimPlayer *player) {
    return gather_session(player->client)->state;
}

static GatherStats stats_of(const SimPlayer *player) {
    GatherStats stats = {.size = sizeof stats};
    gather_stats(player->client, &stats);
    return stats;
}

static SimPlayer *join_for_good(const char *name) {
    SimPlayer *player = sim_connect(sim, (GatherClientDef){.name = name});
    sim_await(player, GATHER_EVENT_SYNCED);
    return player;
}

static void assert_ends_for_good(SimPlayer *player, const char *reason) {
    const GatherEvent *ending = sim_await(player, GATHER_EVENT_DISCONNECTED);
    ck_assert_str_eq(ending->reason, reason);
    ck_assert_str_ne(ending->text, "");
    ck_assert_uint_eq(ending->retry_ms, 0);
    sim_run(sim, 60 * US_PER_S);
    ck_assert_int_eq(state_of(player), GATHER_STATE_CLOSED);
    ck_assert_int_eq(gather_chat(player->client, "Hello?"), GATHER_ERROR_NOT_JOINED);
}

START_TEST(a_server_with_another_key_learns_nothing_of_the_player) {
    uint8_t pins[2][GATHER_KEY_SIZE] = {{1}, {2}};
    SimPlayer *wary = sim_connect(
        sim, (GatherClientDef){.name = "Wary", .password = "x", .pins = *pins, .pin_count = 2});
    assert_ends_for_good(wary, "serverKey");
    ck_assert(!sim_try_command(sim, true, "/Inspect Wary")->ok);

    memcpy(pins[1], gather_session(sim_join(sim, "Ada")->client)->server_key, GATHER_KEY_SIZE);
    wary = sim_connect(sim, (GatherClientDef){.name = "Wary", .pins = *pins, .pin_count = 2});
    ck_assert_str_eq(sim_await(wary, GATHER_EVENT_JOINED)->text, "Wary");
}
END_TEST

START_TEST(it_comes_back_after_a_restart_and_all_that_entered_has_left) {
    SimPlayer *ada = join_for_good("Ada");
    sim_join(sim, "Bob");
    sim_await(ada, GATHER_EVENT_PLAYER_ENTERED);
    ck_assert_int_eq(gather_set_appearance(ada->client, "knight", 1.9f, true), GATHER_OK);
    uint32_t id = ada->id;
    if (_i == 0) {
        sim_stop_server(sim);
    } else {
        sim_crash_server(sim, true);
    }
    ck_assert_uint_gt(sim_await(ada, GATHER_EVENT_DISCONNECTED)->retry_ms, 0);
    ck_assert_uint_eq(sim_count(ada, GATHER_EVENT_PLAYER_LEFT), 1);
    ck_assert_uint_gt(sim_count(ada, GATHER_EVENT_RESOURCE_LEFT), 0);
    ck_assert_uint_eq(sim_count(ada, GATHER_EVENT_RESOURCE_LEFT),
                      sim_count(ada, GATHER_EVENT_RESOURCE_ENTERED));
    ck_assert_uint_eq(sim_count(ada, GATHER_EVENT_FIXTURE_LEFT),
                      sim_count(ada, GATHER_EVENT_FIXTURE_ENTERED));
    ck_assert_ptr_null(gather_self(ada->client));

    sim_run(sim, 40 * US_PER_S);
    sim_start_server(sim);
    sim_await(ada, GATHER_EVENT_SYNCED);
    ck_assert_uint_eq(gather_self(ada->client)->id, id);
    ck_assert_str_eq(gather_self(ada->client)->avatar, "knight");
    ck_assert_uint_gt(gather_resource_count(ada->client), 0);
}
END_TEST

START_TEST(the_wait_between_attempts_grows_up_to_a_limit) {
    SimPlayer *ada = join_for_good("Ada");
    sim_stop_server(sim);
    ck_assert_uint_le(sim_await(ada, GATHER_EVENT_DISCONNECTED)->retry_ms, RETRY_FIRST_US / 1000);
    uint32_t retry_ms = 0;
    for (int attempt = 0; attempt < 8; attempt++) {
        retry_ms = sim_await(ada, GATHER_EVENT_DISCONNECTED)->retry_ms;
    }
    ck_assert_uint_ge(retry_ms, RETRY_MAX_US / 2000);
    ck_assert_uint_le(retry_ms, RETRY_MAX_US / 1000);
    gather_leave(ada->client);
    assert_ends_for_good(ada, "left");
}
END_TEST

START_TEST(it_does_not_fight_a_kick_a_ban_or_a_second_login) {
    SimPlayer *ada = join_for_good("Ada");
    static const char *const REASONS[] = {"kicked", "banned", "replaced"};
    if (_i == 2) {
        sim_join(sim, "Ada");
    } else {
        sim_command(sim, "/%s Ada", _i == 0 ? "Kick" : "Ban");
    }
    assert_ends_for_good(ada, REASONS[_i]);
}
END_TEST

START_TEST(a_first_attempt_that_fails_is_not_repeated) {
    char name[200] = {0};
    memset(name, 'a', sizeof name - 1);
    assert_ends_for_good(sim_connect(sim, (GatherClientDef){.name = name}), "badName");
    sim_stop_server(sim);
    SimPlayer *ada = sim_connect(sim, (GatherClientDef){.name = "Ada"});
    ck_assert_uint_eq(sim_await(ada, GATHER_EVENT_DISCONNECTED)->retry_ms, 0);
}
END_TEST

START_TEST(leaving_lets_the_last_move_and_request_arrive) {
    sim->conditions = (SimConditions){.delay_us = 50000, .loss = 0.3};
    SimPlayer *ada = join_for_good("Ada");
    SimPlayer *bob = sim_join(sim, "Bob");
    gather_chat(ada->client, "Goodbye");
    gather_move(ada->client, (double[]){1.5, 0, 2.5}, 0);
    gather_leave(ada->client);
    ck_assert_str_eq(sim_await(bob, GATHER_EVENT_CHAT)->text, "Goodbye");
    assert_ends_for_good(ada, "left");
    const cJSON *position = cJSON_GetObjectItem(sim_command(sim, "/Inspect Ada"), "position");
    ck_assert_double_eq(cJSON_GetArrayItem(position, 2)->valuedouble, 2.5);
}
END_TEST

START_TEST(the_servers_clock_is_found_through_delay_and_jitter) {
    sim->conditions = (SimConditions){.delay_us = 150000, .jitter_us = 40000};
    SimPlayer *ada = sim_join(sim, "Ada");
    sim_run(sim, 10 * US_PER_S);
    double time_ms = cJSON_GetObjectItem(sim_command(sim, "/Status"), "timeMs")->valuedouble;
    ck_assert_int_le(abs((int32_t)(gather_server_time_ms(ada->client) - (uint32_t)time_ms)), 20);
    ck_assert_float_eq_tol(stats_of(ada).round_trip_ms, 340, 41);
}
END_TEST

START_TEST(the_lane_is_left_when_it_falls_silent_and_taken_up_again) {
    SimPlayer *ada = sim_join(sim, "Ada");
    SimPlayer *bob = sim_join(sim, "Bob");
    SIM_RUN_UNTIL(sim, stats_of(ada).on_lane);
    sim->conditions.blocks_lane = true;
    gather_move(ada->client, (double[]){2, 0, 3}, 1);
    SIM_RUN_UNTIL(sim, gather_player(bob->client, ada->id)->position[2] == 3);
    ck_assert(!stats_of(ada).on_lane);
    sim->conditions.blocks_lane = false;
    SIM_RUN_UNTIL(sim, stats_of(ada).on_lane);
    ck_assert_uint_eq(sim_count(ada, GATHER_EVENT_DISCONNECTED), 0);
}
END_TEST

START_TEST(a_move_is_repeated_until_it_is_acknowledged_and_then_no_more) {
    SimPlayer *ada = sim_join(sim, "Ada");
    SimPlayer *bob = sim_join(sim, "Bob");
    sim_run(sim, 5 * US_PER_S);
    sim->conditions.loss = 1;
    gather_move(ada->client, (double[]){2, 0, 3}, 1);
    sim_run(sim, US_PER_S);
    sim->conditions.loss = 0;
    SIM_RUN_UNTIL(sim, gather_player(bob->client, ada->id)->position[2] == 3);
    sim_player_destroy(bob);
    sim_run(sim, 10 * US_PER_S);
    uint64_t sent = sim->network.sent;
    sim_run(sim, 10 * US_PER_S);
    ck_assert_uint_lt(sim->network.sent - sent, 60);
}
END_TEST

START_TEST(silence_ends_a_connection_but_a_stall_of_our_own_does_not) {
    SimPlayer *ada = join_for_good("Ada");
    sim_run(sim, 2500 * US_PER_MS);
    sim->players.count = 0; // so that nobody polls her
    sim_run(sim, 2 * (uint64_t)SILENCE_TIMEOUT_US);
    sim->players.count = 1;
    sim_run(sim, 5 * US_PER_S);
    ck_assert_uint_eq(sim_count(ada, GATHER_EVENT_DISCONNECTED), 0);

    sim->conditions.delay_us = 60 * US_PER_S;
    ck_assert_str_eq(sim_await(ada, GATHER_EVENT_DISCONNECTED)->reason, "timeout");
}
END_TEST

START_TEST(a_forged_datagram_is_ignored_and_a_forged_packet_means_a_new_connection) {
    SimPlayer *ada = join_for_good("Ada");
    for (size_t size = 0; size < 64; size++) {
        uint8_t forged[64] = {SEAL_MARK};
        client_link_received(ada->client, size % 2 ? ROUTE_LANE : ROUTE_UNRELIABLE, forged, size);
    }
    ck_assert_int_eq(gather_chat(ada->client, "Still here"), GATHER_OK);
    client_link_received(ada->client, ROUTE_RELIABLE, (uint8_t[3]){0}, 3);
    ck_assert_str_eq(sim_await(ada, GATHER_EVENT_DISCONNECTED)->reason, "corrupt");
    sim_await(ada, GATHER_EVENT_SYNCED);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, a_server_with_another_key_learns_nothing_of_the_player);
    tcase_add_loop_test(tests, it_comes_back_after_a_restart_and_all_that_entered_has_left, 0, 2);
    tcase_add_test(tests, the_wait_between_attempts_grows_up_to_a_limit);
    tcase_add_loop_test(tests, it_does_not_fight_a_kick_a_ban_or_a_second_login, 0, 3);
    tcase_add_test(tests, a_first_attempt_that_fails_is_not_repeated);
    tcase_add_test(tests, leaving_lets_the_last_move_and_request_arrive);
    tcase_add_test(tests, the_servers_clock_is_found_through_delay_and_jitter);
    tcase_add_test(tests, the_lane_is_left_when_it_falls_silent_and_taken_up_again);
    tcase_add_test(tests, a_move_is_repeated_until_it_is_acknowledged_and_then_no_more);
    tcase_add_test(tests, silence_ends_a_connection_but_a_stall_of_our_own_does_not);
    tcase_add_test(tests, a_forged_datagram_is_ignored_and_a_forged_packet_means_a_new_connection);
}
