// What each receiver is sent, and how often. Time is simulated, so no figure here is a speed.
#include "server/relay/scheduler/budget.h"
#include "server/relay/scheduler/scheduler.h"
#include "tests/server/relay/stage.h"
#include "tests/support/suite.h"

#define SECONDS 2

static Stage *stage;
static const Known *known; // by the player in the middle of the crowd
static StageLink *way;

static void set_up(void) {
    stage = stage_create();
}

static void tear_down(void) {
    stage_destroy(stage);
}

static void gather_crowd(uint16_t count) {
    stage_crowd(stage, count);
    known = stage->players[0].known;
    way = &stage->players[0].link;
}

static void measure(uint32_t settle_ms) {
    stage_run(stage, settle_ms);
    stage_start_counting(stage);
    stage_run(stage, SECONDS * 1000);
}

static uint64_t kbit_per_s(uint16_t slot) {
    return stage->players[slot].link.bytes * 8 / 1000 / SECONDS;
}

static uint32_t fewest_bodies(uint16_t count) {
    uint32_t fewest = UINT32_MAX;
    for (uint16_t slot = 1; slot < count; slot++) {
        fewest = MIN_OF(fewest, known[slot].bodies);
    }
    return fewest;
}

static void expect_full_service(uint16_t first, uint16_t count, uint32_t age_max_ms) {
    for (uint16_t slot = first; slot < first + count; slot++) {
        ck_assert_uint_ge(known[slot].fine_bodies, 30 * SECONDS - 1);
        ck_assert_uint_le(known[slot].age_max_ms, age_max_ms);
    }
}

START_TEST(a_small_room_gets_every_pose_within_5_ms) {
    gather_crowd(16);
    measure(100);
    expect_full_service(1, 15, 5);
    ck_assert_uint_eq(fewest_bodies(16), 30 * SECONDS);
}

START_TEST(a_room_that_fits_the_budget_gets_full_detail_in_short_bursts) {
    gather_crowd(60);
    measure(500);
    expect_full_service(1, 59, 12);
}

START_TEST(in_a_crowd_of_1000_the_nearest_get_all_and_the_farthest_2_hz) {
    gather_crowd(1000);
    measure(2200);
    expect_full_service(2, 10, 30);
    ck_assert_uint_ge(fewest_bodies(1000), 2 * SECONDS);
    ck_assert_uint_eq(known[999].fine_bodies, known[999].bodies);
    ck_assert_uint_gt(known[999].level, known[2].level);
    ck_assert_uint_le(kbit_per_s(0), 1000 + 30); // the window may hold a frame more
}

// The stage fails the test if an entry that was made for one receiver does not suit another.
START_TEST(a_crowd_that_walks_jumps_and_loses_datagrams_keeps_its_rates) {
    gather_crowd(300);
    stage->rules.client_budget_kbit_per_s = 500;
    relay_set_rules(stage->relay, &stage->rules);
    way->loss = 0.05;
    for (int step = 0; step < 10 + 10 * SECONDS; step++) {
        for (uint16_t slot = 0; slot < 300; slot += 2) {
            double x_m = stage->players[slot].root.position.mm[0] / 1000.0;
            stage_move(stage, slot, 0, x_m + (slot % 4 ? 0.2 : -0.2), slot == 100 + 2 * step);
        }
        if (step == 10) {
            stage_start_counting(stage);
        }
        stage_run(stage, 100);
    }
    uint32_t bodies = 0;
    for (uint16_t slot = 1; slot < 300; slot++) {
        bodies += MIN_OF(known[slot].bodies, 2 * SECONDS);
    }
    ck_assert_uint_ge(bodies, 299 * 2 * SECONDS * 95 / 100);
    ck_assert_uint_ge(fewest_bodies(300), 1);
}

// It has time for a burst to each about every 60 ms.
START_TEST(a_server_short_of_time_keeps_a_crowds_rates_in_fewer_bursts) {
    gather_crowd(1000);
    stage_run(stage, 300);
    stage->stall_ms = 2;
    stage_run(stage, 3500);
    uint64_t bursts = relay_counters(stage->relay).batches_sent;
    measure(0);
    ck_assert_uint_le(relay_counters(stage->relay).batches_sent - bursts, 1000 * 17 * SECONDS);
    for (uint16_t slot = 2; slot < 12; slot++) {
        ck_assert_uint_ge(known[slot].bodies, 29 * SECONDS);
    }
    ck_assert_uint_ge(fewest_bodies(1000), 2 * SECONDS);
}

START_TEST(on_a_tight_budget_the_far_lose_accuracy_before_rate) {
    gather_crowd(300);
    stage_send(stage, 0, (PoseRequest){POSE_RECORD_BUDGET, .budget_kbit_per_s = 280});
    measure(1500);
    expect_full_service(2, 10, 70);
    ck_assert_uint_ge(fewest_bodies(300), 2 * SECONDS);
    ck_assert_uint_eq(known[299].fine_bodies, 0);
}

START_TEST(a_body_at_rest_costs_under_2_kbit_and_moves_off_at_once) {
    stage_join(stage, 0, 0, 0);
    stage_join(stage, 1, 1, 0);
    for (int pose = 0; pose < 60 + 30 * SECONDS; pose++) {
        if (pose == 60) {
            stage_start_counting(stage);
        }
        stage_send(stage, 1, stage_body(stage, 1, POSE_RECORD_PLAIN_BODY));
        stage_run(stage, 33);
    }
    known = stage->players[0].known;
    ck_assert_uint_le(stage->players[0].link.bytes * 8, 2200 * SECONDS); // with IP and UDP headers
    ck_assert(known[1].bodies >= 3 * SECONDS && !known[1].state.lost);
    stage_send(stage, 1, stage_body(stage, 1, POSE_RECORD_CODED));
    stage_run(stage, 6);
    ck_assert_uint_eq(known[1].sequence, stage->players[1].sequence);
}

START_TEST(a_followed_player_comes_in_full_from_afar) {
    gather_crowd(300);
    stage_send(
        stage, 0,
        (PoseRequest){POSE_RECORD_FOLLOW, .follow = {3, {STAGE_ID_OF(1), 9, STAGE_ID_OF(1)}}});
    measure(900);
    expect_full_service(1, 11, 30);
    ck_assert_uint_eq(known[1].level, 1);
    ck_assert_uint_lt(known[199].bodies, 25 * SECONDS);
}

START_TEST(a_player_who_jumps_close_comes_in_full_at_once) {
    gather_crowd(300);
    stage_run(stage, 600);
    stage->players[1].root.position.mm[2] = 0;
    stage_move(stage, 1, 0, 0.1, true);
    measure(130);
    ck_assert_uint_gt(known[1].fine_bodies, 29 * SECONDS);
}

START_TEST(lifting_a_tiny_cap_frees_poses_at_once) {
    gather_crowd(10);
    for (int i = 0; i < 2; i++) {
        stage->rules.total_budget_kbit_per_s = i == 0;
        relay_set_rules(stage->relay, &stage->rules);
        measure(10);
    }
    expect_full_service(1, 9, 5);
}

START_TEST(the_least_budget_is_kept_and_starves_nobody) {
    gather_crowd(40);
    stage_send(stage, 0, (PoseRequest){POSE_RECORD_BUDGET, .budget_kbit_per_s = 1});
    measure(500);
    ck_assert_uint_le(kbit_per_s(0), BUDGET_MIN_KBIT_PER_S + 4);
    ck_assert_uint_gt(known[2].bodies, known[39].bodies);
    stage_run(stage, 3000);
    ck_assert_uint_ge(fewest_bodies(40), 1);
}

START_TEST(a_little_random_loss_leaves_the_budget_alone) {
    gather_crowd(200);
    way->loss = 0.05;
    way->reports = true;
    measure(3000);
    ck_assert_uint_ge(relay_player_status(stage->relay, 0).budget_kbit_per_s, 900);
    ck_assert_float_eq_tol(relay_player_status(stage->relay, 0).loss, 0.05f, 0.04f);
}

START_TEST(delay_that_varies_at_random_leaves_the_budget_alone) {
    gather_crowd(20);
    way->reports = true;
    way->report_lag_max_ms = 200;
    measure(20000);
    ck_assert_uint_ge(relay_player_status(stage->relay, 0).budget_kbit_per_s, 1000);
    expect_full_service(1, 19, 5);
}

// The link has a short buffer, which shows as loss, or a long one, which shows as delay.
START_TEST(the_budget_finds_a_slow_link_at_no_cost_to_others_and_recovers) {
    gather_crowd(70);
    way->kbit_per_s = 300;
    way->buffer_ms = _i == 0 ? 80 : 3000;
    way->reports = true;
    measure(8000);
    ck_assert_msg(kbit_per_s(0) > 200 && kbit_per_s(0) < 330, "%d", (int)kbit_per_s(0));
    ck_assert_uint_le(way->busy_until_us, stage->now_us + 100 * US_PER_MS);
    ck_assert_uint_ge(known[2].bodies, 24 * SECONDS);
    ck_assert_uint_ge(stage->players[1].known[0].bodies, 30 * SECONDS - 1);

    stage_run(stage, 6000);
    ck_assert_uint_le(way->dropped * 1200, way->bytes / 10);

    way->kbit_per_s = 0;
    measure(15000);
    expect_full_service(1, 69, 12);
}

START_TEST(under_the_total_cap_the_far_slow_first) {
    gather_crowd(200);
    stage->rules.total_budget_kbit_per_s = 120000;
    relay_set_rules(stage->relay, &stage->rules);
    measure(2000);
    uint64_t total = 0;
    for (uint16_t slot = 0; slot < 200; slot++) {
        total += kbit_per_s(slot);
    }
    ck_assert(total > 90000 && total < 123000);
    ck_assert_uint_ge(known[2].fine_bodies, 28 * SECONDS);
    ck_assert(known[199].bodies < 20 * SECONDS && fewest_bodies(200) > 0);
}

START_TEST(lateness_that_lasts_shrinks_budgets_and_a_stall_does_not) {
    Load load = {.share = 1};
    uint64_t now_us = 0;
    for (; now_us < US_PER_S; now_us += US_PER_MS) {
        load_set_time(&load, now_us);
        load_count_burst(&load, now_us % LOAD_WINDOW_US < 80 * US_PER_MS ? FRAME_US : 0);
    }
    ck_assert_float_eq(load_scale(&load, 250000), 250000);
    for (; now_us < 3 * US_PER_S; now_us += US_PER_MS) {
        load_set_time(&load, now_us);
        load_count_burst(&load, 2 * LATE_US);
    }
    ck_assert_float_eq(load_scale(&load, 250000), OVERLOAD_BUDGET_MIN_KBIT_PER_S * 125);
    load_set_time(&load, 3 * US_PER_S);
    load_set_time(&load, 60 * US_PER_S);
    ck_assert_float_eq(load_scale(&load, 250000), 250000);
}

START_TEST(an_update_does_a_slice_and_asks_to_be_called_again) {
    gather_crowd(200);
    stage_run(stage, 300);
    stage->now_us += FRAME_US;
    relay_set_time(stage->relay, stage->now_us);
    stage_start_counting(stage);
    ck_assert_uint_eq(relay_update(stage->relay), stage->now_us);
    uint32_t served = 0;
    for (uint16_t slot = 0; slot < 200; slot++) {
        served += stage->players[slot].link.bytes > 0;
    }
    ck_assert_uint_eq(served, SLICE_BURSTS);
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_small_room_gets_every_pose_within_5_ms);
    tcase_add_test(tests, a_room_that_fits_the_budget_gets_full_detail_in_short_bursts);
    tcase_add_test(tests, in_a_crowd_of_1000_the_nearest_get_all_and_the_farthest_2_hz);
    tcase_add_test(tests, a_crowd_that_walks_jumps_and_loses_datagrams_keeps_its_rates);
    tcase_add_test(tests, a_server_short_of_time_keeps_a_crowds_rates_in_fewer_bursts);
    tcase_add_test(tests, on_a_tight_budget_the_far_lose_accuracy_before_rate);
    tcase_add_test(tests, a_body_at_rest_costs_under_2_kbit_and_moves_off_at_once);
    tcase_add_test(tests, a_followed_player_comes_in_full_from_afar);
    tcase_add_test(tests, a_player_who_jumps_close_comes_in_full_at_once);
    tcase_add_test(tests, lifting_a_tiny_cap_frees_poses_at_once);
    tcase_add_test(tests, the_least_budget_is_kept_and_starves_nobody);
    tcase_add_test(tests, a_little_random_loss_leaves_the_budget_alone);
    tcase_add_loop_test(tests, the_budget_finds_a_slow_link_at_no_cost_to_others_and_recovers, 0,
                        2);
    tcase_add_test(tests, delay_that_varies_at_random_leaves_the_budget_alone);
    tcase_add_test(tests, under_the_total_cap_the_far_slow_first);
    tcase_add_test(tests, lateness_that_lasts_shrinks_budgets_and_a_stall_does_not);
    tcase_add_test(tests, an_update_does_a_slice_and_asks_to_be_called_again);
}
