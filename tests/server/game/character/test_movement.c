#include "base/random.h"
#include "server/game/limits.h"
#include "tests/server/game/support/stage.h"
#include "tests/support/suite.h"

#include <string.h>

static const char *walk_to(Stage *stage, double x_m) {
    return stage_move(stage, ANN, (Root){.position = stage_at(x_m, 0)});
}

static double x_of_ann(const Stage *stage) {
    return game_presence(stage->game, ANN).root.position.mm[0] / 1000.0;
}

START_TEST(walking_at_the_top_speed_passes_however_the_moves_bunch) {
    Stage *stage = stage_create(meadow_load(), 1);
    Random random = {7};
    for (uint64_t sent_ms = 50; sent_ms <= 300000; sent_ms += 50) {
        uint64_t delay_ms = random_below(&random, 100) == 0 ? random_below(&random, 1900) : 0;
        uint64_t now_ms = stage->now_us / US_PER_MS;
        stage_run_ms(stage, MAX_OF(sent_ms + delay_ms, now_ms) - now_ms);
        REQUIRE(walk_to(stage, STAGE_SPEED_M_PER_S * (double)sent_ms / 1000)[0] == '\0');
    }
    ck_assert_double_eq(x_of_ann(stage), 300 * STAGE_SPEED_M_PER_S);
    stage_destroy(stage);
}
END_TEST

START_TEST(hops_pass_at_the_same_average_speed) {
    Stage *stage = stage_create(meadow_load(), 1);
    uint64_t interval_ms = 1000 * STAGE_HOP_M / STAGE_SPEED_M_PER_S;
    for (int hop = 1; hop <= 50; hop++) {
        ck_assert_str_eq(walk_to(stage, hop * STAGE_HOP_M), "");
        stage_run_ms(stage, hop % 2 ? interval_ms + 400 : interval_ms - 400);
    }
    stage_destroy(stage);
}
END_TEST

START_TEST(no_way_of_moving_beats_the_top_speed) {
    static const double STEPS_M[] = {0.5, 3, STAGE_HOP_M};
    Stage *stage = stage_create(meadow_load(), 1);
    stage_run_ms(stage, 3600000);
    for (int move = 0; move < 3000; move++) {
        walk_to(stage, x_of_ann(stage) + STEPS_M[_i]);
        stage_run_ms(stage, 20);
    }
    ck_assert_double_le(x_of_ann(stage), 60 * STAGE_SPEED_M_PER_S * 1.02 + 2 * STAGE_HOP_M);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_refused_move_is_corrected) {
    Stage *stage = stage_create(meadow_load(), 1);
    const Sight *ann = &stage->sights[ANN];
    walk_to(stage, 2);
    ck_assert_str_eq(walk_to(stage, 30), "tooFast");
    ck_assert_str_eq(ann->cause, "correction");
    ck_assert(position_equal(ann->root.position, stage_at(2, 0)));
    ck_assert_str_eq(walk_to(stage, 1e300), "outOfBounds");
    ck_assert_str_eq(stage_move(stage, ANN, (Root){.position = {{INT32_MIN, INT32_MIN, 0}}}),
                     "outOfBounds");

    stage_teleport(stage, ANN, NULL, stage_at(4999, 0));
    ck_assert_str_eq(walk_to(stage, 5000.001), "outOfBounds");
    ck_assert_str_eq(walk_to(stage, 5000), "");
    stage_destroy(stage);
}
END_TEST

START_TEST(a_move_from_before_a_teleport_is_ignored_with_no_penalty) {
    Stage *stage = stage_create(meadow_load(), 1);
    MoveMessage late = {40000, stage->sights[ANN].placement, {.position = stage_at(1, 0)}};
    stage_teleport(stage, ANN, NULL, stage_at(1000, 0));
    game_move(stage->game, ANN, &late);
    ck_assert_double_eq(x_of_ann(stage), 1000);
    ck_assert_uint_eq(stage->sights[ANN].counts[MESSAGE_REQUEST_REFUSED], 0);
    ck_assert_str_eq(walk_to(stage, 1000 + STAGE_HOP_M), "");
    stage_destroy(stage);
}
END_TEST

START_TEST(an_overtaken_move_is_ignored_also_across_the_wrap) {
    Stage *stage = stage_create(meadow_load(), 1);
    stage->sequence = UINT16_MAX - 1;
    walk_to(stage, 1);
    walk_to(stage, 2);
    MoveMessage overtaken = {
        UINT16_MAX, stage->sights[ANN].placement, {.position = stage_at(1, 0)}};
    game_move(stage->game, ANN, &overtaken);
    ck_assert_double_eq(x_of_ann(stage), 2);
    stage_destroy(stage);
}
END_TEST

START_TEST(a_door_leads_to_its_space_from_within_reach) {
    Stage *stage = stage_create(meadow_load(), 1);
    const Sight *ann = &stage->sights[ANN];
    ck_assert_str_eq(stage_use_door(stage, ANN, MEADOW_BANK), "noDoor");
    ck_assert_str_eq(stage_use_door(stage, ANN, MEADOW_DOOR_BACK), "tooFar");
    ck_assert_str_eq(stage_use_door(stage, ANN, MEADOW_DOOR), "");
    ck_assert_str_eq(ann->cause, "door");
    ck_assert_uint_eq(ann->space, stage_number(stage, CONTENT_SPACES, "inn"));
    ck_assert(position_equal(ann->root.position, stage_at(1, 1)));
    ck_assert_uint_eq(ann->things.count, 1);
    ck_assert_str_eq(walk_to(stage, 9), "outOfBounds");
    ck_assert_str_eq(stage_use_door(stage, ANN, MEADOW_DOOR_BACK), "");
    ck_assert_uint_eq(ann->things.count, stage->sights[BOB].things.count);
    stage_destroy(stage);
}
END_TEST

START_TEST(an_operator_can_name_a_new_space_but_not_by_a_typo) {
    Stage *stage = stage_create(meadow_load(), 1);
    ck_assert(!admin_teleport(stage->game, ANN + 1, "wrold", stage_at(0, 0), &stage->error));
    ck_assert(strstr(stage->error.message, "Did you mean \"world\""));
    ck_assert(!admin_teleport(stage->game, ANN + 1, "a\nb", stage_at(0, 0), NULL));
    ck_assert(!admin_teleport(stage->game, ANN + 1, "inn", stage_at(9, 0), NULL));
    stage_teleport(stage, ANN, "arena", stage_at(900000, 0));
    ck_assert_uint_eq(stage->sights[ANN].things.count, 0);

    stage_restart(stage, meadow_load());
    stage_join(stage, ANN);
    ck_assert_uint_eq(stage->sights[ANN].space, stage_number(stage, CONTENT_SPACES, "arena"));
    ck_assert_str_eq(walk_to(stage, 900000.001), "");
    ck_assert_double_eq(x_of_ann(stage), 900000.001);
    stage_destroy(stage);
}
END_TEST

static double x_after_crash(Stage *stage) {
    stage_restart(stage, meadow_load());
    stage_join(stage, ANN);
    return x_of_ann(stage);
}

START_TEST(a_place_is_stored_on_leaving_with_a_change_and_now_and_then) {
    Stage *stage = stage_create(meadow_load(), 1);
    walk_to(stage, 1);
    stage_leave(stage, ANN);
    ck_assert_double_eq(x_after_crash(stage), 1);
    walk_to(stage, 2);
    stage_give(stage, ANN, "logs", 1);
    ck_assert_double_eq(x_after_crash(stage), 2);
    walk_to(stage, 3);
    stage_run_ms(stage, PLACE_STORE_INTERVAL_MS);
    ck_assert_double_eq(x_after_crash(stage), 3);
    stage_destroy(stage);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_test(tests, walking_at_the_top_speed_passes_however_the_moves_bunch);
    tcase_add_test(tests, hops_pass_at_the_same_average_speed);
    tcase_add_loop_test(tests, no_way_of_moving_beats_the_top_speed, 0, 3);
    tcase_add_test(tests, a_refused_move_is_corrected);
    tcase_add_test(tests, a_move_from_before_a_teleport_is_ignored_with_no_penalty);
    tcase_add_test(tests, an_overtaken_move_is_ignored_also_across_the_wrap);
    tcase_add_test(tests, a_door_leads_to_its_space_from_within_reach);
    tcase_add_test(tests, an_operator_can_name_a_new_space_but_not_by_a_typo);
    tcase_add_test(tests, a_place_is_stored_on_leaving_with_a_change_and_now_and_then);
}
