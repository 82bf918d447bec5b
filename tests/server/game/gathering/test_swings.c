#include "server/game/game_limits.h"
#include "tests/server/game/support/trial.h"
#include "tests/support/suite.h"

#include <math.h>

enum {
    FRAME_MS = 30
};

// A hand's place, and how far the tool in it leans forward from upright.
typedef struct {
    float up_m;
    float ahead_m;
    float lean_radians;
} Stance;

typedef struct {
    Stance raised;
    Stance struck;
    uint32_t stroke_ms;
    uint32_t cycle_ms;
} Motion;

static const Motion CHOP = {{1.7f, -0.05f, -0.5f}, {1.1f, 0.5f, 1.57f}, 240, 1200};

static float between(float from, float to, float share) {
    return from + (to - from) * share;
}

// The hand rises for most of the cycle, and comes down in the stroke.
static Reach pose_at(const Motion *motion, uint32_t time_ms, GatherHand hand) {
    uint32_t into_ms = time_ms % motion->cycle_ms;
    uint32_t rise_ms = motion->cycle_ms - motion->stroke_ms;
    float down = into_ms < rise_ms ? 1.0f - (float)into_ms / (float)rise_ms
                                   : (float)(into_ms - rise_ms) / (float)motion->stroke_ms;
    float lean = between(motion->raised.lean_radians, motion->struck.lean_radians, down);
    Reach reach = {.head = {0.0f, 1.5f, 0.0f}};
    reach.hands[GATHER_HAND_LEFT].rotation[3] = reach.hands[GATHER_HAND_RIGHT].rotation[3] = 1.0f;
    reach.hands[hand] =
        (GatherTransform){{0.0f, between(motion->raised.up_m, motion->struck.up_m, down),
                           between(motion->raised.ahead_m, motion->struck.ahead_m, down)},
                          {sinf(lean / 2), 0.0f, 0.0f, cosf(lean / 2)}};
    reach.grips[hand] = (GatherGrip){GATHER_GRIP_TOOL, {.rotation = {0.0f, 0.0f, 0.0f, 1.0f}}};
    return reach;
}

// Returns how many swings landed.
static uint32_t perform(Trial *trial, const Motion *motion, uint32_t cycles, GatherHand hand) {
    uint32_t before = trial->views[ANN].counts[MESSAGE_SWING_LANDED];
    for (uint32_t time_ms = 0; time_ms <= cycles * motion->cycle_ms; time_ms += FRAME_MS) {
        trial_run_ms(trial, FRAME_MS);
        Reach reach = pose_at(motion, time_ms, hand);
        // The pose clock wraps during the first chop.
        reach.time_ms = (uint32_t)(trial->now_us / US_PER_MS) - 1100;
        if (game_wants_reach(trial->game, ANN)) {
            game_reach(trial->game, ANN, &reach);
        }
        trial_settle(trial);
    }
    return trial->views[ANN].counts[MESSAGE_SWING_LANDED] - before;
}

static Trial *stand_before(const char *kind, double distance_m) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_hatchet", 1);
    trial_give(trial, BOB, "bronze_hatchet", 1);
    trial_spawn(trial, kind, trial_at(0, distance_m));
    return trial;
}

START_TEST(swings_keep_a_session_that_ends_when_they_stop) {
    Trial *trial = stand_before("sure_tree", 1.2);
    ck_assert_uint_eq(perform(trial, &CHOP, 10, (GatherHand)_i), 10);
    ck_assert_str_eq(trial_tool_seen(trial, BOB, ANN), "bronze_hatchet");
    ck_assert_uint_eq(trial->views[ANN].counts[MESSAGE_GATHERING_STARTED], 1);
    trial_run_ms(trial, SWING_SESSION_MS + TRIAL_TICK_MS);
    ck_assert_str_eq(trial->views[ANN].stop_reason, "swingsStopped");
    ck_assert_uint_eq(trial->views[BOB].counts[MESSAGE_GATHERING_TOOL_HIDE], 1);
    trial_destroy(trial);
}
END_TEST

START_TEST(frantic_swings_earn_what_a_click_does) {
    Trial *trial = stand_before("sure_tree", 1.2);
    Motion frantic = {CHOP.raised, CHOP.struck, 120, 240};
    perform(trial, &frantic, 2, GATHER_HAND_RIGHT);
    trial_gather(trial, BOB, SPAWNED_FIRST_ID);
    ck_assert_uint_gt(perform(trial, &frantic, 100, GATHER_HAND_RIGHT), 90);
    ck_assert_uint_eq(trial_in_bag(trial, BOB, "logs"), 10);
    ck_assert_uint_eq(trial_in_bag(trial, ANN, "logs"), 10);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_swing_does_not_put_a_time_limit_on_a_clicked_session) {
    Trial *trial = stand_before("sure_tree", 1.2);
    trial_gather(trial, ANN, SPAWNED_FIRST_ID);
    ck_assert_uint_eq(perform(trial, &CHOP, 1, GATHER_HAND_RIGHT), 1);
    trial_run_ms(trial, 3 * SWING_SESSION_MS);
    ck_assert_uint_eq(trial->views[ANN].gathering, SPAWNED_FIRST_ID);
    trial_destroy(trial);
}
END_TEST

static const struct {
    Motion motion;
    double distance_m;
} NO_SWINGS[] = {
    // A hand shaken in place, a flick of the wrist, and a slow push.
    {{{1.2f, 0.1f, 1.57f}, {1.2f, 0.35f, 1.57f}, 60, 120}, 1.2},
    {{{1.2f, 0.4f, -1.0f}, {1.2f, 0.4f, 1.57f}, 120, 600}, 1.2},
    {{{1.7f, -0.05f, -0.5f}, {1.1f, 0.5f, 1.57f}, 1500, 3000}, 1.2},
    // A good chop that falls short, and one with an arm that is too long.
    {{{1.7f, -0.05f, -0.5f}, {1.1f, 0.5f, 1.57f}, 240, 1200}, 2.0},
    {{{1.7f, -0.05f, -0.5f}, {1.1f, 1.9f, 1.57f}, 240, 1200}, 2.6},
    // Tracking that jumps from one stance to the other.
    {{{1.9f, -0.4f, -0.5f}, {1.1f, 0.5f, 1.57f}, 30, 1200}, 1.2},
};

START_TEST(other_motions_are_no_swings) {
    Trial *trial = stand_before("sure_tree", NO_SWINGS[_i].distance_m);
    ck_assert_uint_eq(perform(trial, &NO_SWINGS[_i].motion, 5, GATHER_HAND_RIGHT), 0);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_swing_goes_where_the_player_faces) {
    Trial *trial = trial_create(meadow_load(), 1);
    trial_give(trial, ANN, "bronze_hatchet", 1);
    trial_spawn(trial, "sure_tree", trial_at(1.2, 0));
    trial_move(trial, ANN, (Root){.yaw = yaw_from_radians(-M_PI_2)});
    ck_assert_uint_eq(perform(trial, &CHOP, 2, GATHER_HAND_RIGHT), 0);
    trial_move(trial, ANN, (Root){.yaw = yaw_from_radians(M_PI_2)});
    ck_assert_uint_eq(perform(trial, &CHOP, 2, GATHER_HAND_RIGHT), 2);
    trial_take(trial, ANN, "bronze_hatchet", 1);
    ck_assert_uint_eq(perform(trial, &CHOP, 2, GATHER_HAND_RIGHT), 0);
    trial_destroy(trial);
}
END_TEST

START_TEST(a_server_can_accept_swings_everywhere_and_the_checks_still_hold) {
    Trial *trial = stand_before("sure_oak", 1.2);
    ck_assert_uint_eq(perform(trial, &CHOP, 2, GATHER_HAND_RIGHT), 0);
    ck_assert(!game_wants_reach(trial->game, ANN));
    trial->rules.accept_swings = true;
    game_set_rules(trial->game, &trial->rules);
    ck_assert_uint_eq(perform(trial, &CHOP, 2, GATHER_HAND_RIGHT), 2);
    ck_assert_str_eq(trial->views[ANN].refusal, "level");
    ck_assert_uint_eq(trial->views[ANN].gathering, 0);
    trial_destroy(trial);
}
END_TEST

// Three chops, while the root goes to and fro across the tree by so much in each frame.
static uint32_t chop_on_the_move(double step_m, uint32_t frames_each_way) {
    Trial *trial = stand_before("sure_tree", 1.2);
    for (uint32_t frame = 0; frame * FRAME_MS <= 3 * CHOP.cycle_ms; frame++) {
        uint32_t phase = frame % (2 * frames_each_way);
        uint32_t steps = MIN_OF(phase, 2 * frames_each_way - phase);
        trial_run_ms(trial, FRAME_MS);
        trial_move(trial, ANN, (Root){.position = trial_at(step_m * steps, 0)});
        Reach reach = pose_at(&CHOP, frame * FRAME_MS, GATHER_HAND_RIGHT);
        reach.time_ms = frame * FRAME_MS;
        game_reach(trial->game, ANN, &reach);
    }
    uint32_t landed = trial->views[ANN].counts[MESSAGE_SWING_LANDED];
    trial_destroy(trial);
    return landed;
}

START_TEST(a_root_that_sways_can_swing_and_one_that_walks_cannot) {
    ck_assert_uint_eq(chop_on_the_move(0.005, 12), 3);
    ck_assert_uint_eq(chop_on_the_move(0.042, 3), 0);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, swings_keep_a_session_that_ends_when_they_stop, 0,
                        GATHER_HAND_COUNT);
    tcase_add_test(tests, frantic_swings_earn_what_a_click_does);
    tcase_add_test(tests, a_swing_does_not_put_a_time_limit_on_a_clicked_session);
    tcase_add_loop_test(tests, other_motions_are_no_swings, 0, COUNT_OF(NO_SWINGS));
    tcase_add_test(tests, a_swing_goes_where_the_player_faces);
    tcase_add_test(tests, a_server_can_accept_swings_everywhere_and_the_checks_still_hold);
    tcase_add_test(tests, a_root_that_sways_can_swing_and_one_that_walks_cannot);
}
