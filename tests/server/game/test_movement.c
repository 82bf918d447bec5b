#include "base/random.h"
#include "server/game/game_limits.h"
#include "tests/server/game/support/trial.h"
#include "tests/support/suite.h"

#include <string.h>

static const char *walk_to(Trial *trial, double x_m) {
    return trial_move(trial, ANN, (Root){.position = trial_at(x_m, 0)});
}

static double x_of_ann(const Trial *trial) {
    return game_presence(trial->game, ANN).root.position.mm[0] / 1000.0;
}

START_TEST(walking_at_the_top_speed_passes_however_the_moves_bunch) {
    Trial *trial = trial_create(meadow_load(), 1);
    Random random = {7};
    for (uint64_t sent_ms = 50; sent_ms <= 300000; sent_ms += 50) {
        uint64_t delay_ms = random_below(&random, 100) == 0 ? random_below(&random, 1900) : 0;
        uint64_t now_ms = trial->now_us / US_PER_MS;
        trial_run_ms(trial, MAX_OF(sent_ms + delay_ms, now_ms) - now_ms);
        REQUIRE(walk_to(trial, TRIAL_SPEED_M_PER_S * (double)sent_ms / 1000)[0] == '\0');
    }
    ck_assert_double_eq(x_of_ann(trial), 300 * TRIAL_SPEED_M_PER_S);
    trial_destroy(trial);
}
END_TEST

START_TEST(hops_pass_at_the_same_average_speed) {
    Trial *trial = trial_create(meadow_load(), 1);
    uint64_t interval_ms = 1000 * TRIAL_HOP_M / TRIAL_SPEED_M_PER_S;
    for (int hop = 1; hop <= 50; hop++) {
        ck_assert_str_eq(walk_to(trial, hop * TRIAL_HOP_M), "");
        trial_run_ms(trial, hop % 2 ? interval_ms + 400 : interval_ms - 400);
    }
    trial_destroy(trial);
}
END_TEST

START_TEST(no_way_of_moving_beats_the_top_speed) {
    static const double STEPS_M[] = {0.5, 3, TRIAL_HOP_M};
    Trial *trial = trial_create(meadow_load(), 1);
    trial_run_ms(trial, 3600000);
    for (int move = 0; move < 3000; move++) {
        walk_to(trial, x_of_ann(trial) + STEPS_M[_i]);
        trial_run_ms(trial, 20);
    }
    ck_assert_double_le(x_of_ann(trial), 60 * TRIAL_SPEED_M_PER_S * 1.02 + 2 * TRIAL_HOP_M);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_refused_move_is_corrected) {
    Trial *trial = trial_create(meadow_load(), 1);
    const ClientView *ann = &trial->views[ANN];
    walk_to(trial, 2);
    ck_assert_str_eq(walk_to(trial, 30), "tooFast");
    ck_assert_str_eq(ann->cause, "correction");
    ck_assert(position_equal(ann->root.position, trial_at(2, 0)));
    ck_assert_str_eq(walk_to(trial, 1e300), "outOfBounds");
    ck_assert_str_eq(trial_move(trial, ANN, (Root){.position = {{INT32_MIN, INT32_MIN, 0}}}),
                     "outOfBounds");

    trial_teleport(trial, ANN, NULL, trial_at(4999, 0));
    ck_assert_str_eq(walk_to(trial, 5000.001), "outOfBounds");
    ck_assert_str_eq(walk_to(trial, 5000), "");
    trial_destroy(trial);
}
END_TEST

START_TEST(a_move_from_before_a_teleport_is_ignored_with_no_penalty) {
    Trial *trial = trial_create(meadow_load(), 1);
    MoveMessage late = {40000, trial->views[ANN].placement, {.position = trial_at(1, 0)}};
    trial_teleport(trial, ANN, NULL, trial_at(1000, 0));
    game_move(trial->game, ANN, &late);
    ck_assert_double_eq(x_of_ann(trial), 1000);
    ck_assert_uint_eq(trial->views[ANN].counts[MESSAGE_REQUEST_REFUSED], 0);
    ck_assert_str_eq(walk_to(trial, 1000 + TRIAL_HOP_M), "");
    trial_destroy(trial);
}
END_TEST

START_TEST(an_overtaken_move_is_ignored_also_across_the_wrap) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial->sequence = UINT16_MAX - 1;
    walk_to(trial, 1);
    walk_to(trial, 2);
    MoveMessage overtaken = {UINT16_MAX, trial->views[ANN].placement, {.position = trial_at(1, 0)}};
    game_move(trial->game, ANN, &overtaken);
    ck_assert_double_eq(x_of_ann(trial), 2);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_door_leads_to_its_space_from_within_reach) {
    Trial *trial = trial_create(meadow_load(), 1);
    const ClientView *ann = &trial->views[ANN];
    ck_assert_str_eq(trial_use_door(trial, ANN, MEADOW_BANK), "noDoor");
    ck_assert_str_eq(trial_use_door(trial, ANN, MEADOW_DOOR_BACK), "tooFar");
    ck_assert_str_eq(trial_use_door(trial, ANN, MEADOW_DOOR), "");
    ck_assert_str_eq(ann->cause, "door");
    ck_assert_uint_eq(ann->space, trial_number(trial, CONTENT_SPACES, "inn"));
    ck_assert(position_equal(ann->root.position, trial_at(1, 1)));
    ck_assert_uint_eq(ann->entities.count, 1);
    ck_assert_str_eq(walk_to(trial, 9), "outOfBounds");
    ck_assert_str_eq(trial_use_door(trial, ANN, MEADOW_DOOR_BACK), "");
    ck_assert_uint_eq(ann->entities.count, trial->views[BOB].entities.count);
    trial_destroy(trial);
}
END_TEST

START_TEST(an_operator_can_name_a_new_space_but_not_by_a_typo) {
    Trial *trial = trial_create(meadow_load(), 1);
    ck_assert(!admin_teleport(trial->game, ANN + 1, "wrold", trial_at(0, 0), &trial->error));
    ck_assert(strstr(trial->error.message, "Did you mean \"world\""));
    ck_assert(!admin_teleport(trial->game, ANN + 1, "a\nb", trial_at(0, 0), NULL));
    ck_assert(!admin_teleport(trial->game, ANN + 1, "inn", trial_at(9, 0), NULL));
    trial_teleport(trial, ANN, "arena", trial_at(900000, 0));
    ck_assert_uint_eq(trial->views[ANN].entities.count, 0);

    trial_restart(trial, meadow_load());
    trial_join(trial, ANN);
    ck_assert_uint_eq(trial->views[ANN].space, trial_number(trial, CONTENT_SPACES, "arena"));
    ck_assert_str_eq(walk_to(trial, 900000.001), "");
    ck_assert_double_eq(x_of_ann(trial), 900000.001);
    trial_destroy(trial);
}
END_TEST

static double x_after_crash(Trial *trial) {
    trial_restart(trial, meadow_load());
    trial_join(trial, ANN);
    return x_of_ann(trial);
}

START_TEST(a_place_is_stored_on_leaving_with_a_change_and_now_and_then) {
    Trial *trial = trial_create(meadow_load(), 1);
    walk_to(trial, 1);
    trial_leave(trial, ANN);
    ck_assert_double_eq(x_after_crash(trial), 1);
    walk_to(trial, 2);
    trial_give(trial, ANN, "logs", 1);
    ck_assert_double_eq(x_after_crash(trial), 2);
    walk_to(trial, 3);
    trial_run_ms(trial, PLACE_STORE_INTERVAL_MS);
    ck_assert_double_eq(x_after_crash(trial), 3);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_teleport_that_names_no_space_keeps_the_players_own) {
    Trial *trial = trial_create(meadow_load(), 1);
    uint32_t inn = trial_number(trial, CONTENT_SPACES, "inn");
    trial_use_door(trial, ANN, MEADOW_DOOR);
    trial_teleport(trial, ANN, NULL, trial_at(2, 2));
    ck_assert_uint_eq(trial->views[ANN].space, inn);
    ck_assert(!admin_teleport(trial->game, ANN + 1, NULL, trial_at(9, 0), &trial->error));

    // Offline too, unless content has lost that space.
    trial_leave(trial, ANN);
    trial_teleport(trial, ANN, NULL, trial_at(3, 3));
    trial_join(trial, ANN);
    ck_assert_uint_eq(trial->views[ANN].space, inn);
    trial_restart(trial, meadow_load_edited());
    trial_teleport(trial, ANN, NULL, trial_at(4, 4));
    trial_join(trial, ANN);
    ck_assert_uint_eq(trial->views[ANN].space, trial_number(trial, CONTENT_SPACES, "world"));
    ck_assert(position_equal(trial->views[ANN].root.position, trial_at(4, 4)));
    trial_destroy(trial);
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
    tcase_add_test(tests, a_teleport_that_names_no_space_keeps_the_players_own);
}
