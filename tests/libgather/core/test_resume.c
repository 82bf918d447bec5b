// A headset's network: it sleeps, with a clock that may not count that, and changes its address.
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static Sim *sim;
static SimPlayer *ada; // who wears the headset
static SimPlayer *bob;

static void start(void) {
    sim = sim_create(&(SimDef){.seed = 1});
    ada = sim_connect(sim, (GatherClientDef){.name = "Ada"});
    sim_await(ada, GATHER_EVENT_SYNCED);
    bob = sim_join(sim, "Bob");
    gather_move(ada->client, (double[]){2, 0, 3}, 0);
    sim_run(sim, 20 * US_PER_S);
}

static void stop(void) {
    sim_destroy(sim);
}

static void sleep_for(uint64_t duration_us, bool clock_counts) {
    ada->stalled_until_us = sim->network.now_us + duration_us;
    sim_run(sim, duration_us);
    ada->clock_lost_us += clock_counts ? 0 : duration_us;
}

// Neither end is told.
static void lose_the_path(void) {
    sim_wire_drop(&sim->network, ada->wire);
    ada->address = (Address)ADDRESS_IPV4(192, 0, 2, 7, 4000);
}

static void assert_resumed_within(uint64_t duration_us) {
    uint32_t id = ada->id;
    sim_run(sim, duration_us);
    ck_assert_int_eq(gather_session(ada->client)->state, GATHER_STATE_SYNCED);
    sim_run(sim, 60 * US_PER_S);
    ck_assert_uint_eq(sim_count(ada, GATHER_EVENT_JOINED), 2);
    ck_assert_uint_eq(ada->id, id);
    ck_assert_uint_eq(sim_count(bob, GATHER_EVENT_PLAYER_LEFT), 1);
    ck_assert_uint_eq(sim_count(bob, GATHER_EVENT_PLAYER_ENTERED), 2);
    ck_assert_double_eq(gather_player(bob->client, id)->position[2], 3);
}

START_TEST(a_minute_asleep_resumes_the_same_player) {
    bool clock_counts = _i;
    lose_the_path();
    sleep_for(60 * US_PER_S, clock_counts);
    ck_assert_ptr_null(gather_player(bob->client, ada->id));
    assert_resumed_within((clock_counts ? 3 : 16) * US_PER_S);
}
END_TEST

START_TEST(what_waited_in_the_socket_does_not_pass_for_a_living_server) {
    ada->stalled_until_us = NEVER_US;
    gather_chat(bob->client, "Are you there?");
    SIM_RUN_UNTIL(sim, sim_count(bob, GATHER_EVENT_CHAT) == 1 && ada->wire->inbox.count > 0);
    lose_the_path();
    sleep_for(60 * US_PER_S, true);
    sim_await(ada, GATHER_EVENT_CHAT);
    assert_resumed_within(3 * US_PER_S);
}
END_TEST

START_TEST(a_new_address_replaces_a_session_that_the_server_still_holds) {
    ada->wire->stalled = true;
    ada->wire = NULL;
    ada->address = (Address)ADDRESS_IPV4(192, 0, 2, 7, 4000);
    assert_resumed_within(16 * US_PER_S);
}
END_TEST

START_TEST(a_nap_that_the_clock_missed_costs_no_connection_and_is_made_up) {
    sleep_for(5 * US_PER_S, false);
    sim_run(sim, 2100 * US_PER_MS);
    int32_t error_ms =
        (int32_t)(gather_server_time_ms(ada->client) - gather_server_time_ms(bob->client));
    ck_assert_int_le(abs(error_ms), 10);
    ck_assert_uint_eq(sim_count(ada, GATHER_EVENT_DISCONNECTED), 0);
    ck_assert_uint_eq(sim_count(bob, GATHER_EVENT_PLAYER_LEFT), 0);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_loop_test(tests, a_minute_asleep_resumes_the_same_player, 0, 2);
    tcase_add_test(tests, what_waited_in_the_socket_does_not_pass_for_a_living_server);
    tcase_add_test(tests, a_new_address_replaces_a_session_that_the_server_still_holds);
    tcase_add_test(tests, a_nap_that_the_clock_missed_costs_no_connection_and_is_made_up);
}
