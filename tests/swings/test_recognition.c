#include "base/humanoid.h"
#include "server/game/gathering/swing.h"
#include "tests/support/suite.h"
#include "tests/swings/trials.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <string.h>

START_TEST(nine_in_ten_made_strokes_are_recognised) {
    SwingScore score = {0};
    for (uint64_t seed = 5000; seed < 5100; seed++) {
        score_made_stroke((StrokeKind)_i, seed, &score);
    }
    ck_assert_int_ge(score.recognised, 90);
}
END_TEST

START_TEST(captured_strokes_are_recognised_and_other_motion_is_not) {
    char pattern[PATH_MAX];
    if (!test_data_path("motion", pattern, sizeof pattern - sizeof "/*.bvh")) {
        return;
    }
    memcpy(pattern + strlen(pattern), "/*.bvh", sizeof "/*.bvh");
    glob_t clips;
    ck_assert_int_eq(glob(pattern, 0, NULL, &clips), 0);
    SwingScore score = {0};
    for (size_t i = 0; i < clips.gl_pathc; i++) {
        ck_assert(score_clip(clips.gl_pathv[i], (GatherHand)_i, &score, NULL));
    }
    globfree(&clips);
    ck_assert_int_ge(score.recognised * 10, score.strokes * 9);
    ck_assert_int_lt(score.struck_ahead * 50, score.seconds);
}
END_TEST

// One chop, beside what the rest of the body does.
static const struct {
    float body_m_per_s;
    float foot_m_per_s;
    bool lands;
} BODIES[] = {
    {0.0f, 0.0f, true},  // standing
    {0.4f, 1.0f, true},  // stepping into it
    {2.5f, 0.0f, false}, // running, with only head and hands tracked
    {0.0f, 6.0f, false}, // kicking
};

START_TEST(an_arm_that_swings_while_running_or_kicking_is_no_chop) {
    const SwingTool hatchet = {.length_m = 0.5f, .body_height_m = HUMANOID_HEIGHT_M};
    const SwingTarget tree = {{0.0f, 0.0f, 1.2f}, {.radius_m = 0.5f, .height_m = 2.5f}};
    SwingTrack track = {0};
    bool landed = false;
    for (uint32_t time_ms = 0; time_ms <= 900; time_ms += 30) {
        float early_s = (float)(900 - time_ms) / 1000.0f;
        float down = fmaxf(0.0f, 1.0f - early_s / 0.24f);
        float body_m = -BODIES[_i].body_m_per_s * early_s;
        float lean = -0.5f + 2.0f * down;
        Reach reach = {.time_ms = time_ms, .head = {0.0f, 1.5f, body_m}};
        reach.feet[0][2] = -BODIES[_i].foot_m_per_s * fminf(early_s, 0.3f);
        reach.hands[GATHER_HAND_RIGHT] =
            (GatherTransform){{0.0f, 1.7f - 0.6f * down, body_m + 0.5f * down},
                              {sinf(lean / 2), 0.0f, 0.0f, cosf(lean / 2)}};
        reach.grips[GATHER_HAND_RIGHT] = (GatherGrip){GATHER_GRIP_TOOL, {.rotation = {0, 0, 0, 1}}};
        swing_record(&track, &reach);
        landed |= swing_lands(&track, &hatchet, &tree);
    }
    ck_assert(landed == BODIES[_i].lands);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, nine_in_ten_made_strokes_are_recognised, 0, STROKE_KIND_COUNT);
    tcase_add_loop_test(tests, captured_strokes_are_recognised_and_other_motion_is_not, 0,
                        GATHER_HAND_COUNT);
    tcase_add_loop_test(tests, an_arm_that_swings_while_running_or_kicking_is_no_chop, 0,
                        COUNT_OF(BODIES));
}
