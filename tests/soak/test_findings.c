// What the simulation has found, cut down so that it does not depend on a seed.
#include "tests/sim/player.h"
#include "tests/support/suite.h"

START_TEST(a_player_is_told_their_own_stored_looks) {
    Sim *sim = sim_create(&(SimDef){0});
    sim_await(sim_connect(sim, (GatherClientDef){.name = "Ann", .avatar = "elf"}),
              GATHER_EVENT_SYNCED);
    ck_assert_str_eq(gather_self(sim_join(sim, "Ann")->client)->avatar, "elf");
    sim_destroy(sim);
}
END_TEST

// After 40 s, the 16 bits of an entry's time are nearest to a time in the future.
START_TEST(a_root_that_waited_out_a_long_sleep_does_not_shut_out_the_next) {
    Sim *sim = sim_create(&(SimDef){0});
    SimPlayer *ann = sim_join(sim, "Ann");
    SimPlayer *bob = sim_join(sim, "Bob");
    sim_run(sim, US_PER_S);
    bob->stalled_until_us = sim->network.now_us + 40 * US_PER_S;
    gather_move(ann->client, (double[]){1, 0, 0}, 0);
    sim_run(sim, 100 * US_PER_MS);
    sim->network.now_us = bob->stalled_until_us;
    sim_run(sim, 100 * US_PER_MS);
    gather_move(ann->client, (double[]){2, 0, 0}, 0);
    sim_run(sim, US_PER_S);
    ck_assert_double_eq(gather_player(bob->client, ann->id)->position[0], 2);
    sim_destroy(sim);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, a_player_is_told_their_own_stored_looks);
    tcase_add_test(tests, a_root_that_waited_out_a_long_sleep_does_not_shut_out_the_next);
}
