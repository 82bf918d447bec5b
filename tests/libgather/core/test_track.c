#include "base/humanoid.h"
#include "base/random.h"
#include "libgather/core/pose_maths.h"
#include "libgather/core/track.h"
#include "protocol/pose/delta.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FRAME_MS 11.0
#define START_MS 5e9 // past where a 32-bit clock wraps

static Track *track;

static void make_track(void) {
    track = track_create((Root){0});
}

static void free_track(void) {
    free(track);
}

// The hips rise by 5 cm a second, so their height tells which moment is shown.
static void add_body(double now_ms, double captured_ms) {
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    body.hips[1] = 0.5f + (float)(captured_ms * 0.00005);
    PoseFrame frame;
    pose_frame_from_body(&frame, &body);
    track_add_pose(track, START_MS + now_ms, START_MS + captured_ms, &frame);
}

static double shown_ms(double now_ms) {
    GatherBodyPose body;
    track_play_body(track, START_MS + now_ms, &body);
    return (body.hips[1] - 0.5) / 0.00005;
}

typedef struct {
    double delay_ms;
    double starved_share; // of frames that were past the newest sample
    double step_min_ms;
    double step_max_ms;
} Playback;

// Twenty seconds of a stream, of which the second half is judged.
static Playback play_stream(double interval_ms, double latency_ms, double jitter_ms) {
    Timeline timeline = {0};
    Random random = {1};
    Playback playback = {.step_min_ms = INFINITY};
    double captured_ms = 0;
    double arrives_ms = latency_ms;
    double last_ms = 0;
    const int frames = 1800;
    for (int frame = 0; frame < frames; frame++) {
        double now_ms = latency_ms + frame * FRAME_MS;
        while (arrives_ms <= now_ms) {
            timeline_add(&timeline, now_ms, captured_ms);
            captured_ms += interval_ms;
            arrives_ms = captured_ms + latency_ms + jitter_ms * random_unit(&random);
        }
        TimelineCursor cursor = timeline_play(&timeline, now_ms, EXTRAPOLATION_MAX_MS);
        double at_ms = timeline.times_ms[cursor.from] + cursor.fraction * cursor.span_ms;
        if (frame >= frames / 2) {
            playback.starved_share += (cursor.fraction > 1) * 2.0 / frames;
            playback.step_min_ms = fmin(playback.step_min_ms, at_ms - last_ms);
            playback.step_max_ms = fmax(playback.step_max_ms, at_ms - last_ms);
        }
        last_ms = at_ms;
    }
    playback.delay_ms = timeline.delay_ms;
    return playback;
}

START_TEST(the_delay_follows_the_senders_rate_and_jitter_and_motion_stays_even) {
    static const struct {
        double interval_ms, latency_ms, jitter_ms, delay_min_ms, delay_max_ms;
    } STREAMS[] = {
        {33, 0, 0, 33, 50},     {33, 80, 0, 113, 130},   {33, 20, 100, 110, 230},
        {500, 20, 0, 520, 550}, {100, 20, 30, 130, 190},
    };
    Playback playback =
        play_stream(STREAMS[_i].interval_ms, STREAMS[_i].latency_ms, STREAMS[_i].jitter_ms);
    ck_assert_double_ge(playback.delay_ms, STREAMS[_i].delay_min_ms);
    ck_assert_double_le(playback.delay_ms, STREAMS[_i].delay_max_ms);
    ck_assert_double_le(playback.starved_share, 0.02);
    ck_assert_double_ge(playback.step_min_ms, FRAME_MS * 0.7);
    ck_assert_double_le(playback.step_max_ms, FRAME_MS * 1.3);
}
END_TEST

START_TEST(a_body_is_interpolated_then_briefly_extrapolated_then_dropped) {
    for (int i = 0; i <= 30; i++) {
        add_body(i * 100.0, i * 100.0);
    }
    ck_assert_double_eq_tol(shown_ms(3050), 2950, 15);
    ck_assert_double_eq_tol(shown_ms(3140), 3040, 25);
    ck_assert_double_eq_tol(shown_ms(3900), 3000 + EXTRAPOLATION_MAX_MS, 25);
    ck_assert_int_eq(track_content(track, START_MS + 3900), TRACK_BODIES);
    ck_assert_int_eq(track_content(track, START_MS + 4100), TRACK_NOTHING);
}
END_TEST

START_TEST(a_body_that_returns_is_not_blended_with_a_stale_one) {
    add_body(0, 0);
    add_body(33, 33);
    add_body(9000, 9000);
    ck_assert_double_eq_tol(shown_ms(9001), 9000, 15);
}
END_TEST

START_TEST(rotations_are_blended_the_short_way) {
    GatherBodyPose from;
    GatherBodyPose to;
    humanoid_rest_pose(&from);
    humanoid_rest_pose(&to);
    // 170 degrees and 190 degrees about Y, the second with its sign turned.
    const float *head = to.rotations[GATHER_BONE_HEAD];
    from.rotations[GATHER_BONE_HEAD][1] = 0.9962f;
    to.rotations[GATHER_BONE_HEAD][1] = -0.9962f;
    from.rotations[GATHER_BONE_HEAD][3] = to.rotations[GATHER_BONE_HEAD][3] = 0.0872f;
    pose_maths_blend_bodies(&from, &to, 0.5f);
    ck_assert_float_eq_tol(fabsf(head[1]), 1, 1e-4f);
}
END_TEST

static GatherPresence root_at(double now_ms) {
    GatherPresence presence = {0};
    track_play_root(track, START_MS + now_ms, &presence);
    return presence;
}

static bool add_root(double time_ms, int32_t x_mm, uint16_t yaw) {
    return track_add_root(track, START_MS + time_ms, START_MS + time_ms, (Root){{{x_mm}}, yaw});
}

START_TEST(a_root_turns_the_short_way_and_keeps_its_precision_far_from_the_origin) {
    track_jump(track, (Root){{{999000000}}, 32000});
    add_root(0, 999000010, 33536);
    GatherPresence halfway = root_at(50);
    ck_assert_double_eq_tol(halfway.position[0], 999000.005, 1e-6);
    ck_assert_float_eq_tol(fabsf(halfway.yaw), (float)M_PI, 1e-3f);
    ck_assert_float_eq_tol(halfway.velocity[0], 0.1f, 1e-4f);
}
END_TEST

START_TEST(a_root_stops_without_overshoot_and_sets_off_without_a_jump) {
    add_root(0, 100, 0);
    add_root(100, 200, 0);
    GatherPresence stopped = root_at(5000);
    ck_assert_double_eq(stopped.position[0], 0.2);
    ck_assert_float_eq(stopped.velocity[0], 0);

    add_root(60000, 300, 0);
    ck_assert_double_eq_tol(root_at(60000).position[0], 0.2, 1e-9);
    ck_assert_double_eq_tol(root_at(60050).position[0], 0.25, 1e-9);
    ck_assert(!add_root(59000, 7777, 0));
}
END_TEST

START_TEST(a_far_walker_who_is_sent_twice_a_second_moves_evenly) {
    for (int tick = 0; tick < 1000; tick++) {
        if (tick % 50 == 0) {
            add_root(tick * 10.0, 500 + tick * 10, 0);
        }
        float speed = root_at(tick * 10.0).velocity[0];
        ck_assert_msg(tick < 800 || fabsf(speed - 1) < 0.01f, "%f m/s at %d", speed, tick);
    }
}
END_TEST

// Returns the pose as it is shown at once.
static GatherBodyPose add_at_level(double time_ms, const GatherBodyPose *body, unsigned level) {
    PoseFrame frame;
    pose_frame_from_body(&frame, body);
    uint8_t bytes[POSE_DELTA_SIZE_MAX];
    BitWriter writer = {.bytes = bytes};
    pose_delta_write(&writer, &frame, level, (PoseBaseline){0});
    pose_delta_read(&(BitReader){bytes, sizeof bytes, 0}, &frame, (PoseBaseline){0});
    track_add_pose(track, START_MS + time_ms, START_MS + time_ms, &frame);
    GatherBodyPose shown;
    track_play_body(track, START_MS + time_ms, &shown);
    return shown;
}

// At a degree a second, the hand moves a third of a millimetre between poses. It is seen from 1 m,
// where a millimetre is a pixel, and from 5 m.
START_TEST(a_slowly_raised_arm_does_not_shimmer) {
    float distance_m = _i == 0 ? 1 : 5;
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    float last_m = 0;
    for (int frame = 0; frame < 900; frame++) {
        float half = (float)((-15 + frame / 30.0) * M_PI / 360);
        memcpy(body.rotations[GATHER_BONE_LEFT_UPPER_ARM], (float[]){0, 0, sinf(half), cosf(half)},
               sizeof(float[4]));
        GatherBodyPose shown =
            add_at_level(frame * 33.0, &body, pose_level_at(distance_m * distance_m * 1e6f));
        float hand[3];
        humanoid_position_in_root_space(&shown, GATHER_BONE_LEFT_HAND, hand);
        float rise_m = hand[1] - last_m;
        ck_assert_msg(frame < 3 || (rise_m > -1e-5f && rise_m < 0.001f * distance_m),
                      "frame %d: %f m", frame, rise_m);
        last_m = hand[1];
    }
}
END_TEST

START_TEST(a_body_that_was_at_rest_moves_off_with_no_more_delay) {
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    double time_ms = 0;
    for (int frame = 0; frame < 60; frame++) {
        time_ms += frame < 30 ? 33 : 250;
        add_at_level(time_ms, &body, 0);
    }
    body.hips[1] += 0.1f;
    ck_assert_float_eq_tol(add_at_level(time_ms + 200, &body, 0).hips[1], body.hips[1] - 0.1f,
                           0.001f);
    ck_assert_float_eq_tol(add_at_level(time_ms + 233, &body, 0).hips[1], body.hips[1], 0.001f);
}
END_TEST

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, make_track, free_track);
    tcase_add_loop_test(tests, the_delay_follows_the_senders_rate_and_jitter_and_motion_stays_even,
                        0, 5);
    tcase_add_test(tests, a_body_is_interpolated_then_briefly_extrapolated_then_dropped);
    tcase_add_test(tests, a_body_that_returns_is_not_blended_with_a_stale_one);
    tcase_add_test(tests, rotations_are_blended_the_short_way);
    tcase_add_test(tests, a_root_turns_the_short_way_and_keeps_its_precision_far_from_the_origin);
    tcase_add_test(tests, a_root_stops_without_overshoot_and_sets_off_without_a_jump);
    tcase_add_test(tests, a_far_walker_who_is_sent_twice_a_second_moves_evenly);
    tcase_add_loop_test(tests, a_slowly_raised_arm_does_not_shimmer, 0, 2);
    tcase_add_test(tests, a_body_that_was_at_rest_moves_off_with_no_more_delay);
}
