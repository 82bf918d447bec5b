// The six checks, and the state of loss and Drawn. Slot 0 sends and slot 1 watches.
#include "tests/server/relay/stage.h"
#include "tests/support/suite.h"

#include <math.h>

static Stage *stage;
static const Known *seen;

static void set_up(void) {
    stage = stage_create();
    stage_join(stage, 0, 0, 0);
    stage_join(stage, 1, 1, 0);
    stage_run(stage, 1000);
    seen = &stage->players[1].known[0];
}

static void tear_down(void) {
    stage_destroy(stage);
}

static PoseRequest body(void) {
    return stage_body(stage, 0, POSE_RECORD_PLAIN_BODY);
}

static uint64_t refusals(PoseRefusal refusal) {
    uint64_t count = relay_counters(stage->relay).refusals[refusal];
    ck_assert_uint_eq(relay_player_status(stage->relay, 0).counters.refusals[refusal], count);
    return count;
}

static void expect_refusal(PoseRequest request, PoseRefusal refusal) {
    uint64_t before = refusals(refusal);
    uint32_t bodies = seen->bodies;
    ck_assert(!stage_send(stage, 0, request));
    stage_run(stage, 1);
    ck_assert_uint_eq(refusals(refusal), before + 1);
    ck_assert_uint_eq(relay_player_status(stage->relay, 0).last_refusal, refusal);
    ck_assert_uint_eq(seen->bodies, bodies);
}

static void set_legacy(bool legacy) {
    stage->rules.use_legacy_hand_pose = legacy;
    relay_set_rules(stage->relay, &stage->rules);
}

START_TEST(the_checks_are_made_in_order) {
    ck_assert(stage_send(stage, 0, body()));
    stage_run(stage, 1);
    PoseRequest bad = body();
    bad.header = (PoseHeader){STAGE_ID_OF(1), 1, bad.header.time_ms + 5000};
    bad.plain.head[0] = NAN;
    set_legacy(true);
    expect_refusal(bad, POSE_REFUSAL_LEGACY);
    set_legacy(false);
    expect_refusal(bad, POSE_REFUSAL_NOT_OWNER);
    bad.header.player_id = STAGE_ID_OF(0);
    expect_refusal(bad, POSE_REFUSAL_MALFORMED);
    bad.plain.head[0] = 0;
    expect_refusal(bad, POSE_REFUSAL_CLOCK);
    bad.header.time_ms -= 5000;
    expect_refusal(bad, POSE_REFUSAL_ORDER);
    bad.header.sequence = 2;
    ck_assert(stage_send(stage, 0, bad));
}

START_TEST(a_wrong_schema_or_value_is_malformed) {
    static const PlainBone BONES[] = {{GATHER_BONE_COUNT, {0, 0, 0, 1}},
                                      {GATHER_BONE_JAW, {0, 0, 0, 0}},
                                      {GATHER_BONE_HEAD, {1e20f, 0, 0, 1}}};
    for (size_t i = 0; i < COUNT_OF(BONES); i++) {
        PoseRequest bad = body();
        bad.plain.bone_count = 1;
        bad.plain.bones[0] = BONES[i];
        expect_refusal(bad, POSE_REFUSAL_MALFORMED);
    }
    PoseRequest far = body();
    far.plain.hands[1][0] = far.plain.hands[1][2] = 1.5f;
    expect_refusal(far, POSE_REFUSAL_MALFORMED);
    PoseRequest cut = stage_body(stage, 0, POSE_RECORD_CODED);
    cut.coded.size--;
    expect_refusal(cut, POSE_REFUSAL_MALFORMED);
    PoseRequest hands = stage_hands(stage, 0, true);
    hands.hands.eye_height = INFINITY;
    expect_refusal(hands, POSE_REFUSAL_MALFORMED);
    ck_assert(!seen->state.drawn);

    relay_receive(stage->relay, 0, &(Record){POSE_RECORD_LOSS, (const uint8_t *)"", 1});
    ck_assert_uint_eq(refusals(POSE_REFUSAL_MALFORMED), 7);
}

START_TEST(the_clock_may_be_a_second_out_either_way) {
    for (int32_t sign = -1; sign <= 1; sign += 2) {
        PoseRequest pose = body();
        pose.header.time_ms += (uint32_t)(sign * 1001);
        expect_refusal(pose, POSE_REFUSAL_CLOCK);
        pose = body();
        pose.header.time_ms += (uint32_t)(sign * 1000);
        ck_assert(stage_send(stage, 0, pose));
        stage_run(stage, 1);
    }
}

START_TEST(the_sequence_wraps_and_starts_afresh_on_a_new_connection) {
    stage->players[0].sequence = UINT32_MAX - 1;
    ck_assert(stage_send(stage, 0, body()) && stage_send(stage, 0, body()));
    stage->players[0].sequence = 500;
    ck_assert(stage_send(stage, 0, body()));
    stage_leave(stage, 0);
    stage_join(stage, 0, 0, 0);
    ck_assert(stage_send(stage, 0, body()));
}

START_TEST(a_flood_is_thinned_to_fifty_a_second_and_its_last_pose_arrives) {
    for (int i = 0; i < 400; i++) {
        stage_send(stage, 0, stage_body(stage, 0, POSE_RECORD_CODED));
        stage_run(stage, 5);
    }
    stage_run(stage, 20);
    ck_assert(seen->bodies >= 100 && seen->bodies <= 112);
    ck_assert_uint_eq(refusals(POSE_REFUSAL_RATE), 400 - seen->bodies);
    ck_assert_uint_eq(seen->sequence, 400);
}

START_TEST(honest_poses_bunched_on_the_way_are_not_refused) {
    for (uint32_t i = 0; i < 25; i++) {
        PoseRequest pose = body();
        pose.header.time_ms -= (25 - i) * 33;
        ck_assert(stage_send(stage, 0, pose));
    }
    stage_run(stage, 1);
    ck_assert_uint_eq(seen->bodies, 25);
}

START_TEST(legacy_mode_ends_bodies_at_once_and_lets_hand_poses_pass) {
    stage_send(stage, 0, body());
    set_legacy(true);
    stage_send(stage, 0, stage_hands(stage, 0, false));
    stage_run(stage, 1);
    ck_assert(seen->state.lost && seen->bodies == 0 && seen->hand_poses == 1);
}

START_TEST(a_silent_sender_is_reported_lost_within_a_second) {
    stage_send(stage, 0, body());
    stage_run(stage, 700);
    ck_assert(seen->bodies == 1 && !seen->state.lost);
    stage_run(stage, 200);
    ck_assert(seen->state.lost && seen->state.body_sequence == 1);
    Reach reach;
    ck_assert(!relay_reach(stage->relay, 0, &reach));
}

START_TEST(loss_and_drawn_outlive_a_flood_and_a_dead_link_and_reach_late_arrivals) {
    stage->players[1].link.loss = 1;
    for (int i = 0; i <= 200; i++) {
        stage_send(stage, 0, body());
        stage_send(stage, 0, stage_hands(stage, 0, i % 2 == 0));
        stage_send(stage, 0, stage_body(stage, 0, POSE_RECORD_LOSS));
        stage_run(stage, 1);
    }
    stage_run(stage, 100);
    ck_assert(seen->state.lost && seen->state.drawn);
    ck_assert_uint_le(seen->states, 12);

    stage_run(stage, 5000);
    stage_join(stage, 2, 2, 0);
    stage_run(stage, 1);
    const Known *late = &stage->players[2].known[0];
    ck_assert(late->state.lost && late->state.drawn && late->bodies == 0);
}

START_TEST(drawn_holds_though_it_was_resent_for_seconds) {
    PoseRequest hands = stage_hands(stage, 0, true);
    stage_run(stage, 3000);
    expect_refusal(hands, POSE_REFUSAL_CLOCK);
    ck_assert(seen->state.drawn);
}

START_TEST(a_hand_pose_does_not_displace_a_streaming_body) {
    stage_send(stage, 0, body());
    stage_send(stage, 0, stage_hands(stage, 0, true));
    stage_run(stage, 300);
    ck_assert(seen->state.drawn && seen->bodies == 1 && seen->hand_poses == 0);
    stage_send(stage, 0, stage_hands(stage, 0, true));
    stage_run(stage, 1);
    ck_assert_uint_eq(seen->hand_poses, 1);
}

START_TEST(reach_gives_the_hands_in_root_space) {
    PoseRequest pose = body();
    pose.plain.hands[GATHER_HAND_RIGHT][2] = 0.5f;
    pose.plain.bone_count = 2;
    pose.plain.bones[0] = (PlainBone){GATHER_BONE_HIPS, {0, 0.70711f, 0, 0.70711f}};
    pose.plain.bones[1] = (PlainBone){GATHER_BONE_RIGHT_LOWER_ARM, {0.70711f, 0, 0, 0.70711f}};
    stage_send(stage, 0, pose);
    Reach reach;
    ck_assert(relay_reach(stage->relay, 0, &reach));
    ck_assert_uint_eq(reach.time_ms, pose.header.time_ms);
    ck_assert_float_eq_tol(reach.hands[GATHER_HAND_RIGHT].position[2], 0.5f, 0.001f);
    for (int i = 0; i < 4; i++) {
        ck_assert_float_eq_tol(reach.hands[GATHER_HAND_RIGHT].rotation[i], i == 2 ? -0.5f : 0.5f,
                               0.002f);
    }
}

void test_register(TCase *tests) {
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_checks_are_made_in_order);
    tcase_add_test(tests, a_wrong_schema_or_value_is_malformed);
    tcase_add_test(tests, the_clock_may_be_a_second_out_either_way);
    tcase_add_test(tests, the_sequence_wraps_and_starts_afresh_on_a_new_connection);
    tcase_add_test(tests, a_flood_is_thinned_to_fifty_a_second_and_its_last_pose_arrives);
    tcase_add_test(tests, honest_poses_bunched_on_the_way_are_not_refused);
    tcase_add_test(tests, legacy_mode_ends_bodies_at_once_and_lets_hand_poses_pass);
    tcase_add_test(tests, a_silent_sender_is_reported_lost_within_a_second);
    tcase_add_test(tests, loss_and_drawn_outlive_a_flood_and_a_dead_link_and_reach_late_arrivals);
    tcase_add_test(tests, drawn_holds_though_it_was_resent_for_seconds);
    tcase_add_test(tests, a_hand_pose_does_not_displace_a_streaming_body);
    tcase_add_test(tests, reach_gives_the_hands_in_root_space);
}
