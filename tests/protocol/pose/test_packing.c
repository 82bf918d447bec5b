// Seeded properties of the pose codec.
#include "base/humanoid.h"
#include "protocol/pose/body.h"
#include "protocol/pose/hands.h"
#include "tests/protocol/pose/bodies.h"
#include "tests/support/suite.h"

#include <cglm/vec3.h>
#include <stdlib.h>
#include <string.h>

#define ALL_PARTS (GATHER_POSE_TOES | GATHER_POSE_FINGERS | GATHER_POSE_FACE)

static void check_transform(GatherTransform sent, GatherTransform received) {
    ck_assert(glm_vec3_distance(sent.position, received.position) < 0.001f &&
              bodies_angle_degrees(sent.rotation, received.rotation) < 0.1f);
}

START_TEST(any_rotation_of_any_one_bone_comes_back_close) {
    Random random = {1};
    for (int round = 0; round < 40 * GATHER_BONE_COUNT; round++) {
        GatherBodyPose body, unpacked;
        humanoid_rest_pose(&body);
        body.parts = ALL_PARTS;
        int turned = round % GATHER_BONE_COUNT;
        bodies_random_rotation(&random, body.rotations[turned]);
        bodies_round_trip(&body, POSE_DETAIL_FINE, &unpacked);
        for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
            float allowed = bone != turned ? 0 : bone < GATHER_BONE_LEFT_TOES ? 0.2f : 0.8f;
            if (bodies_angle_degrees(body.rotations[bone], unpacked.rotations[bone]) > allowed) {
                ck_abort_msg("round %d: bone %d is out", round, bone);
            }
        }
    }
}

START_TEST(a_rotation_packs_the_same_negated_or_a_little_too_long) {
    Random random = {2};
    GatherBodyPose body, other;
    bodies_contorted(&random, ALL_PARTS, &body);
    other = body;
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        for (int i = 0; i < 4; i++) {
            other.rotations[bone][i] *= -1.0625f;
        }
    }
    bodies_round_trip(&body, POSE_DETAIL_FINE, &body);
    bodies_round_trip(&other, POSE_DETAIL_FINE, &other);
    ck_assert_mem_eq(&body, &other, sizeof body);
}

START_TEST(the_most_contorted_body_fits_and_keeps_its_hands_and_grips) {
    Random random = {3};
    for (int round = 0; round < 1000; round++) {
        GatherBodyPose body, unpacked;
        bodies_contorted(&random, (uint32_t)round % (ALL_PARTS + 1), &body);
        bodies_round_trip(&body, POSE_DETAIL_FINE, &unpacked);
        ck_assert(unpacked.parts == body.parts &&
                  glm_vec3_distance(body.hands[0], unpacked.hands[0]) < 0.001f);
        bodies_round_trip(&body, POSE_DETAIL_COARSE, &unpacked);
        ck_assert_uint_eq(unpacked.grips[1].holds, body.grips[1].holds);
        check_transform(body.grips[1].offset, unpacked.grips[1].offset);

        memset(body.grips, 0, sizeof body.grips);
        size_t fine = bodies_round_trip(&body, POSE_DETAIL_FINE, &unpacked);
        size_t coarse = bodies_round_trip(&body, POSE_DETAIL_COARSE, &unpacked);
        ck_assert(fine <= (body.parts & GATHER_POSE_FINGERS ? 152 : 112) && coarse <= 48);
    }
}

START_TEST(half_turns_on_every_bone_and_the_farthest_hands_still_fit) {
    GatherBodyPose body = {.parts = ALL_PARTS, .hips = {-1.4f, 4, -1.4f}, .head = {1.4f, -2, 1.4f}};
    memcpy(body.hands[0], body.head, sizeof body.head);
    memcpy(body.hands[1], body.head, sizeof body.head);
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        body.rotations[bone][bone % 3] = 1;
        body.rotations[bone][(bone + 1) % 3] = bone < GATHER_BONE_LEFT_TOES ? 0 : 0.01f;
    }
    GatherBodyPose unpacked;
    ck_assert_uint_le(bodies_round_trip(&body, POSE_DETAIL_FINE, &unpacked), POSE_FINGERS_SIZE_MAX);
    ck_assert_uint_le(bodies_round_trip(&body, POSE_DETAIL_COARSE, &unpacked),
                      POSE_COARSE_SIZE_MAX);
}

START_TEST(a_body_cut_short_is_refused_and_trailing_bytes_are_skipped) {
    Random random = {4};
    GatherBodyPose body;
    bodies_contorted(&random, ALL_PARTS, &body);
    uint8_t bytes[POSE_PACKED_SIZE_MAX + 8];
    memset(bytes, 0xff, sizeof bytes);
    size_t size = pose_body_pack(&body, POSE_DETAIL_FINE, bytes);
    ck_assert_uint_eq(pose_body_check((PackedPose){bytes, sizeof bytes}), size);
    for (size_t cut = 0; cut < size; cut++) {
        ck_assert(!pose_body_check((PackedPose){bytes, cut}));
        ck_assert(!pose_body_unpack((PackedPose){bytes, cut}, &body));
    }
}

// The server makes a coarse body of whatever passes its check, so that must always be possible.
START_TEST(spoiled_bytes_that_pass_the_check_can_be_made_coarse) {
    Random random = {5};
    int passed = 0;
    for (int round = 0; round < 5000; round++) {
        GatherBodyPose body;
        bodies_contorted(&random, random_below(&random, ALL_PARTS + 1), &body);
        uint8_t bytes[POSE_PACKED_SIZE_MAX];
        size_t size = pose_body_pack(&body, (PoseDetail)(round % 2), bytes);
        uint8_t *exact = memcpy(malloc(size), bytes, size);
        exact[random_below(&random, (uint32_t)size)] = (uint8_t)random_next(&random);
        PackedPose spoiled = {exact, size};
        bool is_whole = pose_body_unpack(spoiled, &body);
        if (pose_body_check(spoiled) > 0) {
            passed++;
            PackedPose coarse = {bytes, pose_body_pack(&body, POSE_DETAIL_COARSE, bytes)};
            ck_assert(is_whole && pose_body_unpack(coarse, &body));
        }
        free(exact);
    }
    ck_assert(passed > 500 && passed < 4500);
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

        uint8_t bytes[POSE_PACKED_SIZE_MAX];
        GatherHandPose unpacked;
        ck_assert(
            pose_hands_unpack((PackedPose){bytes, pose_hands_pack(&hands, bytes)}, &unpacked));
        ck_assert_uint_eq(pose_hands_flags(&unpacked), round % 8);
        ck_assert_float_eq_tol(unpacked.eye_height, hands.eye_height, 0.001f);
        check_transform(hands.grips[0].offset, unpacked.grips[0].offset);
        const GatherTransform unturned = {.rotation[3] = 1};
        check_transform(hands.head_active ? hands.head : unturned, unpacked.head);
        check_transform(hands.hands_active ? hands.palms[1] : unturned, unpacked.palms[1]);
    }
}

void test_register(TCase *tests) {
    tcase_add_test(tests, any_rotation_of_any_one_bone_comes_back_close);
    tcase_add_test(tests, a_rotation_packs_the_same_negated_or_a_little_too_long);
    tcase_add_test(tests, the_most_contorted_body_fits_and_keeps_its_hands_and_grips);
    tcase_add_test(tests, half_turns_on_every_bone_and_the_farthest_hands_still_fit);
    tcase_add_test(tests, a_body_cut_short_is_refused_and_trailing_bytes_are_skipped);
    tcase_add_test(tests, spoiled_bytes_that_pass_the_check_can_be_made_coarse);
    tcase_add_test(tests, values_not_finite_or_out_of_reach_are_not_valid);
    tcase_add_test(tests, a_hand_pose_comes_back_close);
}
