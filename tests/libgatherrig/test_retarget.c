#include "base/humanoid.h"
#include "tests/libgatherrig/fixtures.h"

#define MM 1e-3f

static const RigShape SAME_FIGURES[] = {
    {.format = GATHERRIG_FORMAT_VRM0, .name = "same"},
    {.format = GATHERRIG_FORMAT_VRM1, .odd_axes = true},
    {.format = GATHERRIG_FORMAT_VRM1, .no_fingers = true},
    {.a_pose = true, .odd_axes = true, .unit = 100, .skinned = true},
    {.twist_bones = true, .odd_axes = true},
    {.loose_feet = true, .odd_axes = true},
};

START_TEST(one_figure_takes_the_same_world_pose_however_its_file_is_made) {
    GatherRigSkeleton *standard = gatherrig_skeleton_standard(NULL);
    GatherRigSkeleton *skeleton = rig_fixture(SAME_FIGURES[_i]);
    GatherBodyPose pose = rig_fixture_pose(1.5f, 0.7f, _i);
    GatherRigAvatar *expected = rig_fixture_avatar(standard, (GatherRigAvatarDef){0}, &pose);
    GatherRigAvatar *avatar = rig_fixture_avatar(skeleton, (GatherRigAvatarDef){0}, &pose);
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        const char *name = gatherrig_humanoid_name(part);
        // The rest pose of a hand is guessed from its knuckles, to within a few degrees.
        bool guessed = SAME_FIGURES[_i].format == GATHERRIG_FORMAT_STANDARD &&
                       part >= GATHER_BONE_LEFT_THUMB_METACARPAL;
        if (gatherrig_skeleton_humanoid(skeleton, part) >= 0) {
            rig_assert_near(rig_place(avatar, name), rig_place(expected, name),
                            guessed ? 0.01f : MM);
            ck_assert_float_le(rig_matrix_gap(rig_anchor(avatar, name), rig_anchor(expected, name)),
                               0.01f);
        }
    }
    gatherrig_avatar_destroy(avatar);
    gatherrig_avatar_destroy(expected);
    gatherrig_skeleton_destroy(skeleton);
    gatherrig_skeleton_destroy(standard);
}

static void assert_reaches(GatherRigAvatar *avatar, const GatherBodyPose *pose, float tolerance_m) {
    rig_assert_near(rig_place(avatar, "head"), vec3_load(pose->head), tolerance_m);
    rig_assert_near(rig_place(avatar, "leftHand"), vec3_load(pose->hands[0]), tolerance_m);
    rig_assert_near(rig_place(avatar, "rightHand"), vec3_load(pose->hands[1]), tolerance_m);
}

static const RigShape OTHER_FIGURES[] = {
    {.arms = 0.7f, .legs = 1.2f, .odd_axes = true},
    {.arms = 1.3f, .legs = 0.5f, .a_pose = true},
    {.few_joints = true, .no_fingers = true},
};

START_TEST(head_and_hands_reach_their_true_places_and_the_feet_the_floor) {
    GatherRigSkeleton *skeleton = rig_fixture(OTHER_FIGURES[_i]);
    for (int seed = 0; seed < 24; seed++) {
        float height_m = 1.4f + 0.025f * (float)seed;
        GatherBodyPose pose = rig_fixture_pose(height_m, 0.5f, seed);
        GatherRigAvatarDef def = {.player_height_m = height_m, .match_total_height = seed % 2};
        GatherRigAvatar *avatar = rig_fixture_avatar(skeleton, def, NULL);
        float ankle_m = rig_place(avatar, "leftFoot").y;
        ck_assert(gatherrig_avatar_pose(avatar, &pose, NULL));
        assert_reaches(avatar, &pose, MM);
        ck_assert_float_eq_tol(rig_place(avatar, "leftFoot").y, ankle_m, 0.03f);
        gatherrig_avatar_destroy(avatar);
    }
    gatherrig_skeleton_destroy(skeleton);
}

START_TEST(players_of_different_height_meet_in_a_handshake) {
    static const float HEIGHTS_M[] = {1.45f, 1.95f};
    vec3s hands[2];
    for (int i = 0; i < 2; i++) {
        GatherRigSkeleton *skeleton = rig_fixture(OTHER_FIGURES[i]);
        GatherBodyPose pose = rig_fixture_pose(HEIGHTS_M[i], 0.1f, i);
        vec3_store(vec3_of(0, 1.05f, 0.4f), pose.hands[GATHER_HAND_RIGHT]);
        GatherRigAvatarDef def = {.player_height_m = _i ? HEIGHTS_M[i] : 0};
        GatherRigAvatar *avatar = rig_fixture_avatar(skeleton, def, &pose);
        gatherrig_avatar_place(avatar, (double[]){5, 0, 0.8 * i}, GLM_PIf * (float)i);
        hands[i] = rig_place(avatar, "rightHand");
        gatherrig_avatar_destroy(avatar);
        gatherrig_skeleton_destroy(skeleton);
    }
    rig_assert_near(hands[0], hands[1], MM);
}

START_TEST(a_pose_that_fits_is_left_as_it_is) {
    GatherRigSkeleton *skeleton = gatherrig_skeleton_standard(NULL);
    GatherBodyPose pose = rig_fixture_pose(1.6f, 0, 0);
    versors bent = quat_about_y(-1);
    quat_store(bent, pose.rotations[GATHER_BONE_LEFT_LOWER_ARM]);
    vec3_store(glms_vec3_add(vec3_of(0.42f, 1.29f, 0), quat_rotate(bent, vec3_of(0.23f, 0, 0))),
               pose.hands[GATHER_HAND_LEFT]);
    GatherRigAvatar *avatar = rig_fixture_avatar(skeleton, (GatherRigAvatarDef){0}, &pose);
    for (GatherBone part = 0; part < GATHER_BONE_COUNT; part++) {
        versors turn = quat_load(gatherrig_avatar_locals(avatar)[part].rotation);
        ck_assert_float_gt(fabsf(glms_quat_dot(turn, quat_load(pose.rotations[part]))), 0.99999f);
    }
    gatherrig_avatar_destroy(avatar);
    gatherrig_skeleton_destroy(skeleton);
}

START_TEST(limbs_stretch_no_further_than_allowed_and_bend_the_natural_way) {
    GatherRigSkeleton *skeleton = gatherrig_skeleton_standard(NULL);
    GatherBodyPose pose = rig_fixture_pose(1.6f, 0, 0);
    pose.hands[GATHER_HAND_LEFT][0] = 5;
    pose.hands[GATHER_HAND_RIGHT][0] = -0.4f;
    pose.head[1] -= 0.2f;
    GatherRigAvatar *avatar =
        rig_fixture_avatar(skeleton, (GatherRigAvatarDef){.stretch_max = 1}, &pose);
    float arm_m =
        glms_vec3_distance(rig_place(avatar, "leftUpperArm"), rig_place(avatar, "leftHand"));
    ck_assert_float_eq_tol(arm_m, 0.49f, MM);
    ck_assert_float_lt(rig_place(avatar, "rightLowerArm").z, -0.1f);
    ck_assert_float_gt(rig_place(avatar, "leftLowerLeg").z, 0.1f);
    gatherrig_avatar_destroy(avatar);
    gatherrig_skeleton_destroy(skeleton);
}

START_TEST(a_twist_bone_takes_its_share_of_the_wrist_for_q_and_minus_q) {
    GatherRigSkeleton *skeleton = rig_fixture((RigShape){.twist_bones = true, .no_fingers = true});
    GatherBodyPose pose = rig_fixture_pose(1.6f, 0, 0);
    quat_store(glms_quatv(1.2f + 2 * GLM_PIf * (float)_i, vec3_of(1, 0, 0)),
               pose.rotations[GATHER_BONE_LEFT_HAND]);
    GatherRigAvatar *avatar = rig_fixture_avatar(skeleton, (GatherRigAvatarDef){0}, &pose);
    float twist[16];
    gatherrig_avatar_bone_matrix(avatar, gatherrig_skeleton_find(skeleton, "leftTwist"), NULL,
                                 twist);
    ck_assert_float_eq_tol(atan2f(twist[6], twist[5]), 0.6f, 0.01f);
    mat4s hand = rig_anchor(avatar, "leftHand");
    ck_assert_float_eq_tol(atan2f(hand.m12, hand.m11), 1.2f, 0.01f);
    gatherrig_avatar_destroy(avatar);
    gatherrig_skeleton_destroy(skeleton);
}

START_TEST(a_bad_pose_or_skeleton_is_refused_and_moves_nothing) {
    GatherRigSkeleton *skeleton = gatherrig_skeleton_standard(NULL);
    GatherRigSkeleton *table = rig_fixture_read("bone\tparent\nhips");
    GatherBodyPose good = rig_fixture_pose(1.6f, 0.5f, 0);
    GatherRigAvatar *avatar = rig_fixture_avatar(skeleton, (GatherRigAvatarDef){0}, &good);
    GatherBodyPose bad[] = {good, good, good};
    bad[0].rotations[GATHER_BONE_JAW][1] = NAN;
    bad[1].head[0] = INFINITY;
    bad[2].hands[1][2] = 1e30f;
    GatherRigError error;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ck_assert(!gatherrig_avatar_pose(avatar, &bad[i], &error));
        rig_assert_mentions(error, "not finite");
    }
    ck_assert(!gatherrig_avatar_swap(
        avatar, table, &(GatherRigAvatarDef){sizeof(GatherRigAvatarDef), .player_height_m = NAN},
        &error));
    rig_assert_mentions(error, "height");
    assert_reaches(avatar, &good, MM);
    ck_assert(gatherrig_avatar_swap(avatar, table, NULL, NULL));
    ck_assert(!gatherrig_avatar_pose(avatar, &good, &error));
    rig_assert_mentions(error, "no rest pose");
    gatherrig_avatar_destroy(avatar);
    gatherrig_skeleton_destroy(table);
    gatherrig_skeleton_destroy(skeleton);
}

static GatherHandPose headset(float head_m, float heading) {
    GatherHandPose hands = {
        .size = sizeof hands, .head_active = true, .hands_active = true, .eye_height = 1.49f};
    versors facing = quat_about_y(heading);
    hands.head = mat4_to_transform(mat4_from_rigid(vec3_of(0, head_m, 0), facing));
    for (int side = 0; side < GATHER_HAND_COUNT; side++) {
        float out = side == GATHER_HAND_LEFT ? 1 : -1;
        vec3s place = quat_rotate(facing, vec3_of(0.2f * out, head_m - 0.35f, 0.33f));
        hands.palms[side] =
            mat4_to_transform(mat4_from_rigid(place, quat_about_y(heading - out * GLM_PI_2f)));
    }
    return hands;
}

START_TEST(a_headset_makes_a_plausible_body) {
    float head_m = _i % 2 ? 1.0f : 1.41f;
    float heading = (float)_i * 0.8f;
    GatherHandPose hands = headset(head_m, heading);
    GatherBodyPose pose = {.size = sizeof pose};
    gatherrig_body_from_hands(&hands, &pose);
    GatherRigSkeleton *skeleton = gatherrig_skeleton_standard(NULL);
    GatherRigAvatar *avatar = rig_fixture_avatar(skeleton, (GatherRigAvatarDef){0}, &pose);
    vec3s ahead = quat_rotate(quat_about_y(heading), vec3_of(0, 0, 1));
    ck_assert_float_le(rig_matrix_gap(rig_anchor(avatar, "head"), mat4_from_transform(&hands.head)),
                       MM);
    rig_assert_near(rig_place(avatar, "leftGrip"), vec3_load(hands.palms[0].position), MM);
    rig_assert_near(rig_place(avatar, "rightGrip"), vec3_load(hands.palms[1].position), MM);
    ck_assert_float_gt(glms_vec3_dot(glms_vec3(rig_anchor(avatar, "upperChest").col[2]), ahead),
                       0.8f);
    ck_assert_float_lt(rig_place(avatar, "leftLowerArm").y,
                       rig_place(avatar, "leftUpperArm").y - 0.1f);
    ck_assert_float_lt(rig_place(avatar, "hips").y, head_m - 0.4f);
    ck_assert_float_eq_tol(rig_place(avatar, "rightFoot").y, 0.07f, 0.025f);
    gatherrig_avatar_destroy(avatar);
    gatherrig_skeleton_destroy(skeleton);
}

START_TEST(inactive_hands_hang_and_an_overlay_spares_the_legs) {
    GatherHandPose hands = headset(1.41f, 0);
    GatherBodyPose walking = rig_fixture_pose(1.6f, 0.1f, 0);
    quat_store(glms_quatv(0.4f, vec3_of(1, 0, 0)), walking.rotations[GATHER_BONE_LEFT_UPPER_LEG]);
    GatherBodyPose pose = walking;
    gatherrig_body_overlay_hands(&hands, &pose);
    ck_assert_mem_eq(pose.rotations[GATHER_BONE_LEFT_UPPER_LEG],
                     walking.rotations[GATHER_BONE_LEFT_UPPER_LEG], sizeof(float[6][4]));
    rig_assert_near(vec3_load(pose.hands[0]), vec3_load(hands.palms[0].position), 0.07f);
    hands.hands_active = false;
    gatherrig_body_from_hands(&hands, &pose);
    rig_assert_near(vec3_load(pose.hands[0]), vec3_of(0.26f, 0.82f, 0.07f), 0.05f);
}

static const char *const REAL_AVATARS[] = {
    "avatars/debug_robot_vrm1.vrm", "avatars/godette_vrm0.vrm", "avatars/kaykit_knight.glb",
    "avatars/polygonalmind_88_avocado_vrm0.vrm", "avatars/quaternius_adventurer.glb"};

START_TEST(real_avatars_follow_real_motion) {
    GatherRigSkeleton *skeleton = rig_fixture_real(REAL_AVATARS[_i]);
    Buffer file = rig_fixture_data("motion/cmu_18_01_handshake_asf_skeleton.bvh");
    if (!skeleton) {
        return;
    }
    GatherRigClip *clip = gatherrig_clip_read(file.data, file.size, 1.8f, NULL);
    GatherRigAvatar *avatar =
        rig_fixture_avatar(skeleton, (GatherRigAvatarDef){.player_height_m = 1.8f}, NULL);
    for (int step = 0; step < 50; step++) {
        GatherBodyPose pose = {.size = sizeof pose};
        gatherrig_clip_sample(clip, step * 0.05, &pose, NULL);
        ck_assert(gatherrig_avatar_pose(avatar, &pose, NULL));
        assert_reaches(avatar, &pose, MM);
    }
    gatherrig_avatar_destroy(avatar);
    gatherrig_clip_destroy(clip);
    gatherrig_skeleton_destroy(skeleton);
    buffer_free(&file);
}

START_TEST(engines_get_the_same_motion_in_their_own_axes) {
    static const float LEFT_UP_AHEAD[][3] = {{1, 2, 3}, {-1, 2, 3}, {300, -100, 200}, {1, 2, -3}};
    GatherRigAxes axes = (GatherRigAxes)_i;
    GatherRigLocal ours = {.position = {1, 2, 3}, .scale = {4, 5, 6}};
    quat_store(glms_quatv(1, vec3_of(1, -2, 4)), ours.rotation);
    GatherRigLocal theirs = ours;
    gatherrig_convert_local(GATHERRIG_AXES_GLTF, axes, &theirs, &theirs);
    rig_assert_near(vec3_load(theirs.position), vec3_load(LEFT_UP_AHEAD[_i]), MM);
    float matrix[16];
    mat4_store(mat4_from_local(&theirs), matrix);
    gatherrig_convert_matrix(axes, GATHERRIG_AXES_GLTF, matrix, matrix);
    ck_assert_float_le(rig_matrix_gap(mat4_load(matrix), mat4_from_local(&ours)), MM);
}

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, one_figure_takes_the_same_world_pose_however_its_file_is_made, 0,
                        COUNT_OF(SAME_FIGURES));
    tcase_add_loop_test(tests, head_and_hands_reach_their_true_places_and_the_feet_the_floor, 0,
                        COUNT_OF(OTHER_FIGURES));
    tcase_add_loop_test(tests, players_of_different_height_meet_in_a_handshake, 0, 2);
    tcase_add_test(tests, a_pose_that_fits_is_left_as_it_is);
    tcase_add_test(tests, limbs_stretch_no_further_than_allowed_and_bend_the_natural_way);
    tcase_add_loop_test(tests, a_twist_bone_takes_its_share_of_the_wrist_for_q_and_minus_q, 0, 2);
    tcase_add_test(tests, a_bad_pose_or_skeleton_is_refused_and_moves_nothing);
    tcase_add_loop_test(tests, a_headset_makes_a_plausible_body, 0, 6);
    tcase_add_test(tests, inactive_hands_hang_and_an_overlay_spares_the_legs);
    tcase_add_loop_test(tests, real_avatars_follow_real_motion, 0, COUNT_OF(REAL_AVATARS));
    tcase_add_loop_test(tests, engines_get_the_same_motion_in_their_own_axes, 0, 4);
}
