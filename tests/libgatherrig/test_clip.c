#include "base/humanoid.h"
#include "tests/libgatherrig/fixtures.h"
#include "tests/libgatherrig/take.h"

static GatherRigClipInfo info_of(const GatherRigClip *clip) {
    GatherRigClipInfo info = {.size = sizeof info};
    gatherrig_clip_info(clip, &info);
    return info;
}

static const RigTake TAKES[] = {{0}, {.lead_in = true}, {.arms_down = true}};

START_TEST(one_motion_gives_one_pose_whatever_its_rest_pose_and_lead_in) {
    GatherRigClip *clip = rig_fixture_clip(TAKES[_i], 2.0f);
    ck_assert_int_eq(info_of(clip).frame_count, TAKE_FRAMES);
    ck_assert_int_eq(info_of(clip).skipped_frames, TAKES[_i].lead_in);
    GatherBodyPose pose = {.size = sizeof pose};
    GatherRigClipRoot root;
    gatherrig_clip_sample(clip, 1.01, &pose, &root);
    rig_assert_near(vec3_load(pose.hips), vec3_of(0, 1.1f, 0), 0.005f);
    rig_assert_near(vec3_load(pose.hands[GATHER_HAND_LEFT]), vec3_of(0.2f, 1.0f, 0), 0.005f);
    vec3s arm =
        quat_rotate(quat_load(pose.rotations[GATHER_BONE_LEFT_UPPER_ARM]), vec3_of(1, 0, 0));
    rig_assert_near(arm, vec3_of(0, -1, 0), 0.001f);
    rig_assert_near(vec3_load(root.position), vec3_of(0, 0, 1.01f * 1.25f), 0.01f);
    ck_assert_float_eq_tol(root.yaw, 0, 1e-4f);
    gatherrig_clip_destroy(clip);
}

START_TEST(time_is_clamped_to_the_clip) {
    GatherRigClip *clip = rig_fixture_clip(TAKES[0], 0);
    static const double TIMES_S[] = {-5, NAN, 1e300};
    for (int i = 0; i < 3; i++) {
        GatherBodyPose pose = {.size = sizeof pose};
        GatherRigClipRoot root;
        gatherrig_clip_sample(clip, TIMES_S[i], &pose, &root);
        ck_assert_float_eq_tol(root.position[2], i < 2 ? 0 : 1.98f, 0.01f);
        rig_assert_near(vec3_load(pose.hips), vec3_of(0, 0.88f, 0), 0.005f);
    }
    gatherrig_clip_destroy(clip);
}

START_TEST(what_is_no_human_motion_is_refused) {
    static const char STICK[] = "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\n}\n";
    GatherRigError error;
    ck_assert(!gatherrig_clip_read(STICK, strlen(STICK), 0, &error));
    rig_assert_mentions(error, "it has no hips");
    ck_assert(!gatherrig_clip_read("{}", 2, 0, &error));
    rig_assert_mentions(error, "not BVH");
    ck_assert(!gatherrig_clip_read(STICK, strlen(STICK), -1, &error));
    rig_assert_mentions(error, "height");
}

static const char *const REAL_CLIPS[] = {"motion/cmu_02_03_run.bvh", "motion/cmu_05_20_dance.bvh",
                                         "motion/cmu_05_20_dance_daz_skeleton.bvh",
                                         "motion/cmu_131_01_start_walk_stop_max_skeleton.bvh",
                                         "motion/cmu_18_01_handshake_asf_skeleton.bvh"};

// The rotations, put on the standard figure, point each limb the way the performer's joints lie.
static void assert_limbs_agree(GatherRigAvatar *avatar, float joints[GATHER_BONE_COUNT][3]) {
    static const GatherBone LIMBS[] = {GATHER_BONE_LEFT_UPPER_ARM, GATHER_BONE_RIGHT_LOWER_ARM,
                                       GATHER_BONE_RIGHT_UPPER_LEG, GATHER_BONE_LEFT_LOWER_LEG};
    for (size_t i = 0; i < COUNT_OF(LIMBS); i++) {
        GatherBone limb = LIMBS[i];
        vec3s shown = glms_vec3_sub(rig_place(avatar, gatherrig_humanoid_name(limb + 1)),
                                    rig_place(avatar, gatherrig_humanoid_name(limb)));
        vec3s real = glms_vec3_sub(vec3_load(joints[limb + 1]), vec3_load(joints[limb]));
        rig_assert_near(glms_vec3_normalize(shown), glms_vec3_normalize(real), 0.005f);
    }
}

START_TEST(real_clips_of_every_kind_are_upright_and_near_their_root) {
    Buffer file = rig_fixture_data(REAL_CLIPS[_i]);
    if (file.size == 0) {
        return;
    }
    GatherRigClip *clip = gatherrig_clip_read(file.data, file.size, 0, NULL);
    GatherRigSkeleton *skeleton = gatherrig_skeleton_standard(NULL);
    GatherRigAvatar *avatar =
        rig_fixture_avatar(skeleton, (GatherRigAvatarDef){.without_ik = true}, NULL);
    GatherRigClipInfo info = info_of(clip);
    for (int frame = 0; frame < info.frame_count; frame += 10) {
        GatherBodyPose pose = {.size = sizeof pose};
        float joints[GATHER_BONE_COUNT][3];
        gatherrig_clip_sample(clip, frame * info.frame_s, &pose, NULL);
        gatherrig_clip_joints(clip, frame * info.frame_s, joints);
        ck_assert(gatherrig_avatar_pose(avatar, &pose, NULL));
        assert_limbs_agree(avatar, joints);
        ck_assert_float_lt(hypotf(pose.hips[0], pose.hips[2]), 0.15f);
        ck_assert_float_eq_tol(pose.hips[1], 0.9f, 0.5f);
        ck_assert(frame > 0 || pose.hands[GATHER_HAND_LEFT][1] < pose.head[1] - 0.25f);
    }
    gatherrig_avatar_destroy(avatar);
    gatherrig_skeleton_destroy(skeleton);
    gatherrig_clip_destroy(clip);
    buffer_free(&file);
}

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, one_motion_gives_one_pose_whatever_its_rest_pose_and_lead_in, 0,
                        COUNT_OF(TAKES));
    tcase_add_test(tests, time_is_clamped_to_the_clip);
    tcase_add_test(tests, what_is_no_human_motion_is_refused);
    tcase_add_loop_test(tests, real_clips_of_every_kind_are_upright_and_near_their_root, 0,
                        COUNT_OF(REAL_CLIPS));
}
