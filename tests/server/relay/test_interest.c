// Who is announced to whom, and how what they know is kept true.
#include "protocol/limits.h"
#include "tests/server/relay/stage.h"
#include "tests/support/suite.h"

static Stage *stage;

static void set_up(void) {
    stage = stage_create();
}

static void tear_down(void) {
    stage_destroy(stage);
}

static const Known *known(uint16_t viewer, uint16_t subject) {
    return &stage->players[viewer].known[subject];
}

static void walk(uint16_t slot, double x_m) {
    stage_move(stage, slot, 0, x_m, false);
    stage_run(stage, 150);
}

START_TEST(standing_on_the_border_does_not_flicker) {
    double origin_m = _i == 0 ? 0 : COORDINATE_MAX_MM / 1000 - 200;
    stage_join(stage, 0, origin_m, -origin_m);
    stage_join(stage, 1, origin_m + 100.1, -origin_m);
    stage_run(stage, 500);
    ck_assert(!known(0, 1)->is_seen);
    for (int i = 0; i < 10; i++) {
        walk(1, origin_m + (i % 2 ? 103 : 99.9));
    }
    ck_assert(known(0, 1)->announcements == 1 && known(1, 0)->announcements == 1);
    ck_assert(position_equal(known(0, 1)->root.position, stage->players[1].root.position));
    walk(1, origin_m + 111);
    ck_assert(!known(0, 1)->is_seen && !known(1, 0)->is_seen);
}

START_TEST(a_jump_raises_the_generation_and_another_space_hides_the_player) {
    stage_join(stage, 0, 0, 0);
    stage_join(stage, 1, 1, 0);
    stage->players[1].streams = true;
    stage_run(stage, 100);
    uint8_t generation = known(0, 1)->generation;
    stage_move(stage, 1, 0, 50, true);
    ck_assert_uint_eq(known(0, 1)->generation, generation + 1);
    stage_move(stage, 1, 7, 1, true);
    stage_run(stage, 500);
    ck_assert(!known(0, 1)->is_seen && !known(1, 0)->is_seen);
    stage_leave(stage, 1);
    stage_join(stage, 1, 1, 0);
    stage_run(stage, 1);
    ck_assert_uint_eq(known(0, 1)->generation, generation + 3);
}

START_TEST(a_new_range_applies_to_players_who_stand_still) {
    stage_join(stage, 0, 0, 0);
    stage_join(stage, 1, 300, 0);
    for (int i = 0; i < 2; i++) {
        stage->rules.view_range_m = i == 0 ? 500 : 5;
        relay_set_rules(stage->relay, &stage->rules);
        stage_run(stage, 1);
        ck_assert(known(0, 1)->is_seen == (i == 0));
    }
}

START_TEST(announcements_wait_for_room_and_nothing_is_sent_ahead_of_them) {
    stage_join(stage, 0, 0, 0);
    stage_join(stage, 1, 1, 0);
    stage->players[0].link.is_queue_full = true;
    stage->players[1].streams = true;
    stage_run(stage, 500);
    ck_assert(!relay_is_synced(stage->relay, 0) && relay_is_synced(stage->relay, 1));
    uint16_t viewers[PEERS_MAX];
    ck_assert_uint_eq(relay_viewers(stage->relay, 1, viewers), 0);
    stage->players[0].link.is_queue_full = false;
    stage_run(stage, 100);
    ck_assert(relay_is_synced(stage->relay, 0) && known(0, 1)->bodies > 0);
    ck_assert(relay_viewers(stage->relay, 1, viewers) == 1 && viewers[0] == 0);
}

START_TEST(a_lone_pose_arrives_whether_it_or_the_announcement_comes_first) {
    stage_join(stage, 0, 0, 0);
    stage_join(stage, 1, 1, 0);
    stage->players[1].link.is_held = true;
    stage_run(stage, 1);
    stage_send(stage, 0, stage_body(stage, 0, POSE_RECORD_PLAIN_BODY));
    stage_run(stage, 200);
    stage->players[1].link.is_held = false;
    stage_run(stage, 300);
    stage_join(stage, 2, 2, 0);
    stage_run(stage, 150);
    ck_assert(known(1, 0)->bodies == 1 && known(2, 0)->bodies == 1);
}

START_TEST(a_root_that_overtook_a_long_delayed_announcement_is_sent_again) {
    stage_join(stage, 0, 0, 0);
    stage_join(stage, 1, 1, 0);
    stage->players[1].link.is_held = true;
    stage_run(stage, 1);
    walk(0, 3);
    stage_run(stage, 40000);
    stage->players[1].link.is_held = false;
    stage_run(stage, 2100);
    ck_assert_int_eq(known(1, 0)->root.position.mm[0], 3000);
}

START_TEST(a_last_step_lost_in_a_long_outage_is_sent_again) {
    for (uint16_t slot = 0; slot < 3; slot++) {
        stage_join(stage, slot, slot, 0);
    }
    stage->players[1].link.reports = stage->players[2].streams = true;
    stage_run(stage, 1000);
    stage->players[1].link.loss = 1;
    walk(0, 3);
    stage_run(stage, 8000);
    stage->players[1].link.loss = 0;
    stage_run(stage, 2500);
    ck_assert_int_eq(known(1, 0)->root.position.mm[0], 3000);
}

START_TEST(a_hidden_player_is_neither_announced_nor_streamed_until_shown_or_gone) {
    stage_join(stage, 0, 0, 0);
    stage_join(stage, 1, 1, 0);
    relay_set_hidden(stage->relay, 0, 1, true);
    stage->players[0].streams = stage->players[1].streams = true;
    walk(1, 200);
    walk(1, 2);
    ck_assert(relay_is_synced(stage->relay, 0) && known(1, 0)->bodies > 0);
    ck_assert(known(0, 1)->announcements == 0 && known(0, 1)->bodies == 0);

    relay_set_hidden(stage->relay, 0, 1, false);
    stage_run(stage, 100);
    ck_assert(known(0, 1)->is_seen && known(0, 1)->bodies > 0);
    relay_set_hidden(stage->relay, 0, 1, true);
    stage_run(stage, 100);
    ck_assert(!known(0, 1)->is_seen);

    stage_leave(stage, 1);
    stage_join(stage, 1, 1, 0);
    stage_run(stage, 1);
    ck_assert(known(0, 1)->is_seen);
}

START_TEST(a_still_world_needs_no_waking) {
    stage_crowd(stage, 50);
    stage_run(stage, 300);
    for (size_t slot = 0; slot < 50; slot++) {
        stage->players[slot].streams = false;
    }
    stage_run(stage, 5000);
    ck_assert_uint_eq(stage->next_us, NEVER_US);
}

enum {
    WANDERERS = 70
};

static void wander(uint16_t slot, uint32_t spaces[WANDERERS]) {
    uint32_t roll = random_below(&stage->random, 20);
    double x_m = random_unit(&stage->random) * 600 - 300;
    if (!stage->players[slot].has_joined) {
        stage_join(stage, slot, x_m, random_unit(&stage->random) * 200 - 100);
        stage->players[slot].streams = roll < 10;
        spaces[slot] = 0;
    } else if (roll == 0) {
        stage_leave(stage, slot);
    } else {
        spaces[slot] = roll == 1 ? !spaces[slot] : spaces[slot];
        stage_move(stage, slot, spaces[slot], x_m, roll < 4);
    }
}

static bool knows_the_truth(uint16_t viewer, uint16_t subject, const uint32_t spaces[WANDERERS]) {
    const StagePlayer *other = &stage->players[subject];
    double apart_m =
        position_distance_m(stage->players[viewer].root.position, other->root.position);
    bool is_there = other->has_joined && viewer != subject && spaces[viewer] == spaces[subject];
    if (!known(viewer, subject)->is_seen) {
        return !is_there || apart_m > 100;
    }
    return is_there && apart_m <= 110 &&
           position_equal(known(viewer, subject)->root.position, other->root.position);
}

START_TEST(after_random_comings_and_goings_everyone_knows_the_truth) {
    uint32_t spaces[WANDERERS] = {0};
    stage->random.state = (uint64_t)_i;
    for (int round = 0; round < 10; round++) {
        for (int step = 0; step < 200; step++) {
            wander((uint16_t)random_below(&stage->random, WANDERERS), spaces);
            stage_run(stage, random_below(&stage->random, 2));
        }
        stage_run(stage, 300);
        for (int pair = 0; pair < WANDERERS * WANDERERS; pair++) {
            uint16_t viewer = (uint16_t)(pair / WANDERERS);
            uint16_t subject = (uint16_t)(pair % WANDERERS);
            if (stage->players[viewer].has_joined && !knows_the_truth(viewer, subject, spaces)) {
                ck_abort_msg("round %d: %d is wrong about %d", round, viewer, subject);
            }
        }
    }
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, standing_on_the_border_does_not_flicker, 0, 2);
    tcase_add_test(tests, a_jump_raises_the_generation_and_another_space_hides_the_player);
    tcase_add_test(tests, a_new_range_applies_to_players_who_stand_still);
    tcase_add_test(tests, announcements_wait_for_room_and_nothing_is_sent_ahead_of_them);
    tcase_add_test(tests, a_lone_pose_arrives_whether_it_or_the_announcement_comes_first);
    tcase_add_test(tests, a_root_that_overtook_a_long_delayed_announcement_is_sent_again);
    tcase_add_test(tests, a_last_step_lost_in_a_long_outage_is_sent_again);
    tcase_add_test(tests, a_hidden_player_is_neither_announced_nor_streamed_until_shown_or_gone);
    tcase_add_test(tests, a_still_world_needs_no_waking);
    tcase_add_loop_test(tests, after_random_comings_and_goings_everyone_knows_the_truth, 0, 2);
}
