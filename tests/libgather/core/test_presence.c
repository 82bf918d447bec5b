// Ada is tracked, and Bob watches her.
#include "base/humanoid.h"
#include "libgather/core/client_limits.h"
#include "server/host/host_state.h"
#include "tests/protocol/pose/bodies.h"
#include "tests/sim/player.h"
#include "tests/support/suite.h"

#include <math.h>
#include <string.h>

#define GAME_FRAME_US 11111

enum {
    BODY = 1,
    HANDS = 2,
    AT_REST = 4
};

static Sim *sim;
static SimPlayer *ada;
static SimPlayer *bob;
static GatherBodyPose body; // what Ada's game hands over
static GatherHandPose hands;
static GatherPresence seen; // what Bob's game is told to show
static GatherBodyPose seen_body;
static GatherHandPose seen_hands;

static void start(void) {
    sim = sim_create(&(SimDef){.seed = 1});
    sim->conditions.delay_us = 10000;
    ada = sim_join(sim, "Ada");
    bob = sim_join(sim, "Bob");
    sim_run(sim, US_PER_S);
    humanoid_rest_pose(&body);
    const GatherTransform held_out = {{0.2f, 1.2f, 0.4f}, {0, 0, 0, 1}};
    hands =
        (GatherHandPose){sizeof hands,       .head_active = true, .hands_active = true,
                         .eye_height = 1.5f, .head = held_out,    .palms = {held_out, held_out}};
}

static void stop(void) {
    sim_destroy(sim);
}

// Both games run at 90 frames a second. Returns what drives Ada in Bob's last frame.
static GatherDriver play(double seconds, unsigned sources) {
    for (long frame = lround(seconds * US_PER_S / GAME_FRAME_US); frame > 0; frame--) {
        if (sources & HANDS) {
            ck_assert_int_le(gather_send_hands(ada->client, &hands), GATHER_SKIPPED);
        }
        if (sources & BODY) {
            // She taps her foot, unless she is at rest.
            float time_s = (float)sim->network.now_us / US_PER_S;
            body.rotations[GATHER_BONE_LEFT_FOOT][0] =
                sources & AT_REST ? 0 : 0.2f * sinf(5 * time_s);
            ck_assert_int_le(gather_send_body(ada->client, &body, 0), GATHER_SKIPPED);
        }
        bob->due_us = 0;
        sim_run(sim, GAME_FRAME_US);
        seen.size = sizeof seen;
        seen_body.size = sizeof seen_body;
        seen_hands.size = sizeof seen_hands;
        ck_assert(gather_present(bob->client, ada->id, &seen, &seen_body, &seen_hands));
    }
    return seen.driver;
}

static size_t bodies_heard(void) {
    return sim_count(bob, GATHER_EVENT_BODY_POSE);
}

START_TEST(a_body_goes_every_33_ms_and_hands_only_without_it) {
    ck_assert_int_eq(play(0.1, 0), GATHER_DRIVER_ANIMATION);
    body.hands[GATHER_HAND_LEFT][2] = 0.3f;
    ck_assert_int_eq(play(3, BODY | HANDS), GATHER_DRIVER_BODY);
    ck_assert_float_eq_tol(seen_body.hands[GATHER_HAND_LEFT][2], 0.3f, 0.002f);
    ck_assert_float_lt(seen.delay_ms, 100);
    ck_assert_double_eq_tol((double)bodies_heard(), 91, 3);
    ck_assert_uint_le(sim_count(bob, GATHER_EVENT_HAND_POSE), 1);

    ck_assert_int_eq(play(0.5, HANDS), GATHER_DRIVER_HANDS);
    ck_assert_float_eq_tol(seen_hands.palms[0].position[2], 0.4f, 0.002f);
    ck_assert_int_eq(play(0.2, BODY | HANDS), GATHER_DRIVER_BODY);
}
END_TEST

START_TEST(no_stale_pose_is_kept_even_if_word_of_the_silence_is_late) {
    play(1, _i == 0 ? BODY : HANDS);
    sim->conditions.delay_us = 5 * US_PER_S;
    ck_assert_int_eq(play(1.1, 0), GATHER_DRIVER_ANIMATION);
}
END_TEST

START_TEST(a_menu_hides_body_and_hands_until_a_capture_from_after_it) {
    play(1, BODY | HANDS);
    gather_set_menu_open(ada->client, true);
    ck_assert_int_eq(play(0.1, BODY | HANDS), GATHER_DRIVER_ANIMATION);
    ck_assert_uint_eq(sim_count(bob, GATHER_EVENT_BODY_LOST), 1);
    uint64_t in_menu_us = gather_now_us(ada->client);
    ck_assert_int_eq(play(0.05, BODY | HANDS), GATHER_DRIVER_ANIMATION);

    gather_set_menu_open(ada->client, false);
    ck_assert_int_eq(gather_send_body(ada->client, &body, in_menu_us), GATHER_SKIPPED);
    ck_assert_int_eq(gather_send_body(ada->client, &body, gather_now_us(ada->client)), GATHER_OK);
    ck_assert_int_eq(play(0.1, BODY | HANDS), GATHER_DRIVER_BODY);

    play(1, HANDS);
    gather_set_menu_open(ada->client, true);
    ck_assert_int_eq(play(0.1, HANDS), GATHER_DRIVER_ANIMATION);
}
END_TEST

START_TEST(a_drawn_weapon_has_the_arms_until_it_has_stayed_sheathed) {
    hands.drawn = true;
    ck_assert_int_eq(play(1, BODY | HANDS), GATHER_DRIVER_BODY);
    ck_assert(seen.drawn);
    ck_assert_int_eq(play(1, HANDS), GATHER_DRIVER_ANIMATION);
    hands.drawn = false;
    ck_assert_int_eq(play(4, HANDS), GATHER_DRIVER_ANIMATION);
    // A moment's draw starts the wait afresh, although nobody was looking.
    gather_set_drawn(ada->client, true);
    sim_run(sim, US_PER_S / 2);
    ck_assert_int_eq(play(4.4, HANDS), GATHER_DRIVER_ANIMATION);
    ck_assert_int_eq(play(0.3, HANDS), GATHER_DRIVER_HANDS);
}
END_TEST

START_TEST(legacy_mode_shows_hands_alone_and_with_a_weapon_drawn) {
    hands.drawn = true;
    play(1, BODY | HANDS);
    sim_command(sim, "/ToggleLegacyHandPose");
    ck_assert_int_eq(play(0.2, BODY | HANDS), GATHER_DRIVER_HANDS);
    ck_assert(seen_hands.drawn);
    sim_command(sim, "/ToggleLegacyHandPose");
    ck_assert_int_eq(play(0.2, BODY | HANDS), GATHER_DRIVER_BODY);
}
END_TEST

START_TEST(a_body_that_the_game_refuses_gives_its_head_and_hands) {
    play(0.5, BODY);
    gather_refuse_body(bob->client, ada->id, true);
    ck_assert_int_eq(play(0.1, BODY), GATHER_DRIVER_HANDS);
    ck_assert_float_eq_tol(seen_hands.head.position[1], body.head[1], 0.002f);
    ck_assert_float_eq_tol(seen_hands.palms[1].position[0], body.hands[1][0] - 0.06f, 0.002f);
    GatherBodyStats stats = {.size = sizeof stats};
    ck_assert(gather_body_stats(bob->client, ada->id, &stats));
    ck_assert_uint_eq(stats.refusals, 9);
    gather_set_drawn(ada->client, true);
    ck_assert_int_eq(play(0.2, BODY), GATHER_DRIVER_ANIMATION);
}
END_TEST

START_TEST(the_local_switch_stops_showing_and_not_sending) {
    gather_show_tracking(bob->client, false);
    gather_show_tracking(ada->client, false);
    ck_assert_int_eq(play(1, BODY), GATHER_DRIVER_ANIMATION);
    gather_show_tracking(bob->client, true);
    ck_assert_int_eq(play(0.012, 0), GATHER_DRIVER_BODY);
}
END_TEST

START_TEST(a_grip_counts_only_while_its_slot_holds_something) {
    body.grips[GATHER_HAND_RIGHT].holds = GATHER_SLOT_WEAPON;
    body.grips[GATHER_HAND_LEFT].holds = GATHER_GRIP_TOOL;
    play(0.2, BODY);
    ck_assert_uint_eq(seen_body.grips[GATHER_HAND_RIGHT].holds, GATHER_GRIP_NONE);
    gather_equip(ada->client, sim_item(ada, "bronze_sword"));
    play(0.2, BODY);
    ck_assert_uint_eq(seen_body.grips[GATHER_HAND_RIGHT].holds, GATHER_SLOT_WEAPON);
    ck_assert_uint_eq(seen_body.grips[GATHER_HAND_LEFT].holds, GATHER_GRIP_NONE);
}
END_TEST

START_TEST(a_teleport_is_not_smoothed_and_another_space_leaves_no_ghost) {
    gather_equip(ada->client, sim_item(ada, "wooden_shield"));
    play(0.5, BODY);
    sim_command(sim, "/Teleport Ada 50 0 0");
    sim_await(bob, GATHER_EVENT_PLAYER_TELEPORTED);
    play(0.012, BODY);
    ck_assert_double_eq(seen.position[0], 50);

    sim_command(sim, "/Teleport Ada 0 0 0 %s", gather_space(ada->client, 2)->id);
    sim_await(bob, GATHER_EVENT_PLAYER_LEFT);
    ck_assert(!gather_present(bob->client, ada->id, &seen, NULL, NULL));
    sim_command(sim, "/Teleport Ada 1 0 1 world");
    SIM_RUN_UNTIL(sim, gather_player_count(bob->client) == 1);
    ck_assert_int_eq(play(0.2, BODY), GATHER_DRIVER_BODY);
    ck_assert_uint_eq(gather_player(bob->client, ada->id)->equipment_count, 1);
}
END_TEST

START_TEST(a_bad_pose_is_turned_away_before_it_is_sent) {
    body.hips[0] = NAN;
    ck_assert_int_eq(gather_send_body(ada->client, &body, 0), GATHER_ERROR_INVALID);
    body.hips[0] = 0;
    body.size--;
    ck_assert_int_eq(gather_send_body(ada->client, &body, 0), GATHER_ERROR_INVALID);
    hands.palms[0].position[0] = 50;
    ck_assert_int_eq(gather_send_hands(ada->client, &hands), GATHER_ERROR_INVALID);
    ck_assert_int_eq(gather_move(ada->client, (double[]){INFINITY, 0, 0}, 0), GATHER_ERROR_INVALID);
}
END_TEST

START_TEST(a_body_at_rest_takes_under_2_kbit_and_is_still_shown) {
    play(2, BODY | AT_REST);
    uint64_t bytes_before = relay_counters(sim->host->relay).bytes_sent;
    uint64_t poses_before = relay_counters(sim->host->relay).poses_accepted;
    ck_assert_int_eq(play(10, BODY | AT_REST), GATHER_DRIVER_BODY);
    ck_assert_uint_eq(sim_count(bob, GATHER_EVENT_BODY_LOST), 0);
    RelayCounters counters = relay_counters(sim->host->relay);
    ck_assert_uint_le(counters.bytes_sent - bytes_before, 10 * 2000 / 8);
    ck_assert_uint_le(counters.poses_accepted - poses_before, 10 * 6 + 1);
}
END_TEST

START_TEST(both_ends_give_a_status_line_every_ten_seconds) {
    play(2, BODY);
    play(0.2, 0);
    play(1, BODY);
    gather_lose_body(ada->client);
    ck_assert_str_eq(sim_await(ada, GATHER_EVENT_STATUS)->text,
                     "body source: sent=93 gaps=1 lost=1 state=lost");
    const GatherEvent *status = sim_await(bob, GATHER_EVENT_STATUS);
    ck_assert_uint_eq(status->player_id, ada->id);
    ck_assert_ptr_nonnull(strstr(status->text, " refusals=0 driver=animation"));
    sim_run(sim, 3 * STATUS_INTERVAL_US + US_PER_S);
    ck_assert_uint_eq(sim_count(bob, GATHER_EVENT_STATUS), 4);
}
END_TEST

START_TEST(a_client_that_estimates_comes_close_to_one_that_counts_and_reports_no_loss) {
    const GatherClientDef defs[] = {{.name = "Counter", .pose_mode = GATHER_POSES_COUNT},
                                    {.name = "Guesser", .pose_mode = GATHER_POSES_ESTIMATE}};
    SimPlayer *loads[] = {sim_connect(sim, defs[0]), sim_connect(sim, defs[1])};
    // These few are so wild that they fill datagrams.
    SimPlayer *senders[] = {ada, bob, sim_join(sim, "Cy"), sim_join(sim, "Di"),
                            sim_join(sim, "Ed")};
    Random random = {1};
    for (int frame = 0; frame < 600; frame++) {
        for (size_t i = 0; i < COUNT_OF(senders); i++) {
            bodies_contorted(&random, GATHER_POSE_FINGERS, &body);
            gather_send_body(senders[i]->client, &body, 0);
        }
        sim_run(sim, 3 * GAME_FRAME_US);
    }
    GatherStats stats[] = {{.size = sizeof *stats}, {.size = sizeof *stats}};
    for (int i = 0; i < 2; i++) {
        gather_stats(loads[i]->client, &stats[i]);
        ck_assert_uint_eq(stats[i].datagrams_lost, 0);
        ck_assert_uint_eq(gather_player_count(loads[i]->client), 0);
    }
    ck_assert_double_eq_tol((double)stats[0].poses_received, 2990, 11);
    ck_assert_uint_ne(stats[1].poses_received, stats[0].poses_received);
    ck_assert_double_eq_tol((double)stats[1].poses_received, 3000, 450);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, start, stop);
    tcase_add_test(tests, a_body_goes_every_33_ms_and_hands_only_without_it);
    tcase_add_loop_test(tests, no_stale_pose_is_kept_even_if_word_of_the_silence_is_late, 0, 2);
    tcase_add_test(tests, a_menu_hides_body_and_hands_until_a_capture_from_after_it);
    tcase_add_test(tests, a_drawn_weapon_has_the_arms_until_it_has_stayed_sheathed);
    tcase_add_test(tests, legacy_mode_shows_hands_alone_and_with_a_weapon_drawn);
    tcase_add_test(tests, a_body_that_the_game_refuses_gives_its_head_and_hands);
    tcase_add_test(tests, the_local_switch_stops_showing_and_not_sending);
    tcase_add_test(tests, a_grip_counts_only_while_its_slot_holds_something);
    tcase_add_test(tests, a_teleport_is_not_smoothed_and_another_space_leaves_no_ghost);
    tcase_add_test(tests, a_bad_pose_is_turned_away_before_it_is_sent);
    tcase_add_test(tests, a_body_at_rest_takes_under_2_kbit_and_is_still_shown);
    tcase_add_test(tests, both_ends_give_a_status_line_every_ten_seconds);
    tcase_add_test(tests,
                   a_client_that_estimates_comes_close_to_one_that_counts_and_reports_no_loss);
}
