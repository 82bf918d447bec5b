// Seeded properties of frames: what comes back of a pose, and what is refused.
#include "base/humanoid.h"
#include "protocol/pose/body.h"
#include "protocol/pose/delta.h"
#include "tests/protocol/pose/bodies.h"
#include "tests/support/suite.h"

#include <cglm/vec3.h>
#include <stdlib.h>
#include <string.h>

#define ALL_PARTS (GATHER_POSE_TOES | GATHER_POSE_FINGERS | GATHER_POSE_FACE)

static void check_transform(GatherTransform sent, GatherTransform received) {
    ck_assert(glm_vec3_distance(sent.position, received.position) < 0.001f &&
              bodies_angle_degrees(sent.rotation, received.rotation) < 0.15f);
}

START_TEST(any_rotation_of_any_one_bone_comes_back_close) {
    Random random = {1};
    for (int round = 0; round < 40 * GATHER_BONE_COUNT; round++) {
        GatherBodyPose body, decoded;
        humanoid_rest_pose(&body);
        body.parts = ALL_PARTS;
        int turned = round % GATHER_BONE_COUNT;
        bodies_random_rotation(&random, body.rotations[turned]);
        bodies_round_trip(&body, 0, &decoded);
        for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
            float allowed = bone < GATHER_BONE_LEFT_TOES ? 0.2f : bone == turned ? 0.8f : 0;
            if (bodies_angle_degrees(body.rotations[bone], decoded.rotations[bone]) > allowed) {
                ck_abort_msg("round %d: bone %d is out", round, bone);
            }
        }
    }
}

START_TEST(a_rotation_codes_the_same_negated_or_a_little_too_long) {
    Random random = {2};
    GatherBodyPose body, other;
    bodies_contorted(&random, ALL_PARTS, &body);
    other = body;
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        for (int i = 0; i < 4; i++) {
            other.rotations[bone][i] *= -1.0625f;
        }
    }
    bodies_round_trip(&body, 0, &body);
    bodies_round_trip(&other, 0, &other);
    ck_assert_mem_eq(&body, &other, sizeof body);
}

START_TEST(the_most_contorted_body_is_small_enough_and_keeps_its_hands_and_grips) {
    Random random = {3};
    for (int round = 0; round < 300; round++) {
        GatherBodyPose body, decoded;
        bodies_contorted(&random, ALL_PARTS, &body);
        ck_assert_uint_le(bodies_round_trip(&body, 0, &decoded), 450);
        ck_assert_float_le(glm_vec3_distance(body.head, decoded.head), 0.0005f);
        for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
            ck_assert_float_le(glm_vec3_distance(body.hands[hand], decoded.hands[hand]), 0.0005f);
            ck_assert_uint_eq(body.grips[hand].holds, decoded.grips[hand].holds);
            check_transform(body.grips[hand].offset, decoded.grips[hand].offset);
        }
    }
}

START_TEST(a_frame_out_of_reach_is_not_valid) {
    static const int SPOILED[] = {0, 1, 70, 74, 78, 85}; // hips, head, hands and a grip
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    PoseFrame frame;
    for (size_t i = 0; i < COUNT_OF(SPOILED); i++) {
        pose_frame_from_body(&frame, &body);
        ck_assert(pose_frame_is_valid(&frame));
        frame.channels[SPOILED[i]] = -9000;
        ck_assert(!pose_frame_is_valid(&frame));
    }
    ck_assert(!pose_frame_is_valid(&(PoseFrame){0}));
}

// Rounded up it would wrap, and the two ends would then disagree about the baseline.
START_TEST(a_channel_at_the_end_of_its_range_is_not_valid) {
    PoseFrame frame = {.shape.kind = POSE_KIND_BODY, .channels[51] = -32000};
    ck_assert(pose_frame_is_valid(&frame));
    frame.channels[51] = INT16_MAX;
    ck_assert(!pose_frame_is_valid(&frame));
}

// The arms are out to the sides, 0.65 m from the hips.
START_TEST(a_hand_that_only_the_rotations_take_out_of_reach_is_not_valid) {
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    PoseFrame frame;
    pose_frame_from_body(&frame, &body);
    frame.channels[0] = (int16_t)(1.3 * 2500);
    ck_assert(pose_frame_is_valid(&frame));
    frame.channels[0] = (int16_t)(1.4 * 2500);
    ck_assert(!pose_frame_is_valid(&frame));
}

START_TEST(every_value_of_a_channel_rounds_to_the_nearest_step) {
    int step = pose_level_step((unsigned)_i);
    for (int first = INT16_MIN; first <= INT16_MAX; first += 32) {
        PoseFrame frame = {.shape = {POSE_KIND_BODY, .live = {UINT32_MAX}}};
        for (int i = 0; i < 32; i++) {
            frame.channels[i] = (int16_t)(first + i);
        }
        uint8_t bytes[POSE_DELTA_SIZE_MAX];
        BitWriter writer = {.bytes = bytes};
        pose_delta_write(&writer, &frame, (unsigned)_i, (PoseBaseline){0});
        pose_delta_read(&(BitReader){bytes, bits_to_bytes(writer.at), 0}, &frame,
                        (PoseBaseline){0});
        for (int i = 0; i < 32; i++) {
            if (frame.channels[i] != (int16_t)(lround((double)(first + i) / step) * step)) {
                ck_abort_msg("%d became %d", first + i, frame.channels[i]);
            }
        }
    }
}

START_TEST(a_channel_stays_live_through_zero_but_not_for_ever) {
    LiveChannels live = {0};
    for (int i = 0; i < 200; i++) {
        PoseFrame frame = {.shape = {POSE_KIND_BODY, .live = {i == 0 ? 3 : 1}}};
        pose_frame_keep_live(&frame, &live);
        ck_assert_uint_eq(frame.shape.live[0], i < 128 ? 3 : 1);
    }
}

START_TEST(values_not_finite_or_out_of_reach_are_not_valid) {
    static const float BAD[] = {NAN, INFINITY, -INFINITY, 1e30f, 4.1f, -4.1f};
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    body.grips[0].holds = GATHER_SLOT_WEAPON;
    float *values[] = {&body.hips[0],
                       &body.head[1],
                       &body.hands[1][2],
                       &body.rotations[5][0],
                       &body.grips[0].offset.position[1],
                       &body.grips[0].offset.rotation[3]};
    for (size_t i = 0; i < COUNT_OF(values) * COUNT_OF(BAD); i++) {
        float *value = values[i / COUNT_OF(BAD)];
        float good = *value;
        *value = BAD[i % COUNT_OF(BAD)];
        ck_assert_msg(!pose_body_is_valid(&body), "case %zu", i);
        *value = good;
    }
    body.rotations[GATHER_BONE_JAW][3] = 0;
    ck_assert(pose_body_is_valid(&body));
    body.parts = GATHER_POSE_FACE;
    ck_assert(!pose_body_is_valid(&body));
}

START_TEST(a_hand_pose_comes_back_close) {
    Random random = {6};
    for (uint32_t round = 0; round < 200; round++) {
        GatherBodyPose body;
        bodies_contorted(&random, 0, &body);
        GatherHandPose hands = {.eye_height = 1.63f, .grips[0] = body.grips[0]};
        pose_hands_set_flags(&hands, round);
        memcpy(hands.head.position, body.head, sizeof body.head);
        bodies_random_rotation(&random, hands.head.rotation);
        hands.palms[0] = hands.palms[1] = hands.head;
        ck_assert(pose_hands_are_valid(&hands));

        PoseFrame frame;
        pose_frame_from_hands(&frame, &hands);
        ck_assert(pose_frame_is_valid(&frame));
        GatherHandPose decoded;
        pose_frame_to_hands(&frame, &decoded);
        ck_assert_uint_eq(pose_hands_flags(&decoded), round % 8);
        ck_assert_float_eq_tol(decoded.eye_height, hands.eye_height, 0.001f);
        check_transform(hands.grips[0].offset, decoded.grips[0].offset);
        const GatherTransform unturned = {.rotation[3] = 1};
        check_transform(hands.head_active ? hands.head : unturned, decoded.head);
        check_transform(hands.hands_active ? hands.palms[1] : unturned, decoded.palms[1]);
    }
}

void test_register(TCase *tests) {
    tcase_add_test(tests, any_rotation_of_any_one_bone_comes_back_close);
    tcase_add_test(tests, a_rotation_codes_the_same_negated_or_a_little_too_long);
    tcase_add_test(tests, the_most_contorted_body_is_small_enough_and_keeps_its_hands_and_grips);
    tcase_add_test(tests, a_frame_out_of_reach_is_not_valid);
    tcase_add_test(tests, a_channel_at_the_end_of_its_range_is_not_valid);
    tcase_add_test(tests, a_hand_that_only_the_rotations_take_out_of_reach_is_not_valid);
    tcase_add_loop_test(tests, every_value_of_a_channel_rounds_to_the_nearest_step, 0,
                        POSE_LEVEL_MAX + 1);
    tcase_add_test(tests, a_channel_stays_live_through_zero_but_not_for_ever);
    tcase_add_test(tests, values_not_finite_or_out_of_reach_are_not_valid);
    tcase_add_test(tests, a_hand_pose_comes_back_close);
}
