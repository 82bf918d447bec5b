#include "base/humanoid.h"
#include "tests/avatar/fixtures.h"

#define BODY_JOINTS (GATHER_BONE_RIGHT_TOES + 1)
#define FRAME_S 0.02
#define FRAMES 100

// The standard figure in inches, which walks along +X at 1 m/s with its arms down.
typedef struct {
    bool lead_in;   // a T-pose comes first
    bool arms_down; // in the rest pose, and not by the channels
} Take;

static void write_joint(Buffer *text, GatherBone part, Take take, GatherBone *order, int *count) {
    const HumanoidBone *bone = humanoid_bone(part);
    vec3s offset = glms_vec3_scale(vec3_load(bone->offset_m), 1 / 0.0254f);
    if (take.arms_down && (strstr(bone->name, "LowerArm") || strstr(bone->name, "Hand"))) {
        offset = vec3_of(0, -fabsf(offset.x), 0);
    }
    buffer_printf(text, "%s %s\n{\nOFFSET %f %f %f\nCHANNELS %s Yrotation Zrotation\n",
                  part ? "JOINT" : "ROOT", bone->name, offset.x, offset.y, offset.z,
                  part ? "2" : "3 Xposition");
    order[(*count)++] = part;
    for (GatherBone child = 0; child < BODY_JOINTS; child++) {
        if (humanoid_bone(child)->parent == part) {
            write_joint(text, child, take, order, count);
        }
    }
    buffer_append_text(text, "}\n");
}

static GatherRigClip *make_clip(Take take, float height_m) {
    Buffer text = {0};
    GatherBone order[BODY_JOINTS];
    int count = 0;
    buffer_append_text(&text, "HIERARCHY\n");
    write_joint(&text, GATHER_BONE_HIPS, take, order, &count);
    buffer_printf(&text, "MOTION\nFrames: %d\nFrame Time: %f\n", FRAMES + take.lead_in, FRAME_S);
    for (int frame = -take.lead_in; frame < FRAMES; frame++) {
        buffer_printf(&text, "%f %d 0", frame * FRAME_S / 0.0254, frame < 0 ? 0 : 90);
        for (int i = 1; i < count; i++) {
            int lowered = (order[i] == GATHER_BONE_RIGHT_UPPER_ARM) -
                          (order[i] == GATHER_BONE_LEFT_UPPER_ARM);
            buffer_printf(&text, " 0 %d", frame < 0 || take.arms_down ? 0 : 90 * lowered);
        }
        buffer_append_text(&text, "\n");
    }
    GatherRigError error = {""};
    GatherRigClip *clip = gatherrig_clip_read(text.data, text.size, height_m, &error);
    ck_assert_msg(clip, "%s", error.message);
    buffer_free(&text);
    return clip;
}

static GatherRigClipInfo info_of(const GatherRigClip *clip) {
    GatherRigClipInfo info = {.size = sizeof info};
    gatherrig_clip_info(clip, &info);
    return info;
}

static const Take TAKES[] = {{0}, {.lead_in = true}, {.arms_down = true}};

START_TEST(one_motion_gives_one_pose_whatever_its_rest_pose_and_lead_in) {
    GatherRigClip *clip = make_clip(TAKES[_i], 2.0f);
    ck_assert_int_eq(info_of(clip).frame_count, FRAMES);
    ck_assert_int_eq(info_of(clip).skipped_frames, TAKES[_i].lead_in);
    GatherBodyPose pose;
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
    GatherRigClip *clip = make_clip(TAKES[0], 0);
    static const double TIMES_S[] = {-5, NAN, 1e300};
    for (int i = 0; i < 3; i++) {
        GatherBodyPose pose;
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
        GatherBodyPose pose;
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
