// The codec's promises of size and accuracy, on motion capture and on a slowly moving arm.
#include "base/humanoid.h"
#include "gatherrig/clip.h"
#include "platform/file.h"
#include "protocol/pose/body.h"
#include "tests/protocol/pose/bodies.h"
#include "tests/support/suite.h"

#include <cglm/quat.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define CLIP_SIZE_MAX ((size_t)64 * 1024 * 1024)
#define SAMPLE_S 0.02

typedef struct {
    vec3 joints[GATHER_BONE_COUNT];
    versor turns[GATHER_BONE_COUNT]; // in root space
} Figure;

typedef struct {
    size_t poses;
    size_t size_sum;
    size_t size_max;
    float place_error_m; // of the head and hands, as they travel
    float end_error_m;   // of the same, as the rotations put them
    float joint_error_m;
} Worst;

static void pose_figure(const GatherBodyPose *body, vec3 offsets[GATHER_BONE_COUNT],
                        Figure *figure) {
    memcpy(figure->turns, body->rotations, sizeof figure->turns);
    memcpy(figure->joints[GATHER_BONE_HIPS], body->hips, sizeof(vec3));
    for (int bone = 1; bone < GATHER_BONE_COUNT; bone++) {
        GatherBone parent = humanoid_bone((GatherBone)bone)->parent;
        glm_quat_mul(figure->turns[parent], figure->turns[bone], figure->turns[bone]);
        glm_quat_rotatev(figure->turns[parent], offsets[bone], figure->joints[bone]);
        glm_vec3_add(figure->joints[parent], figure->joints[bone], figure->joints[bone]);
    }
}

static void standard_offsets(vec3 offsets[GATHER_BONE_COUNT]) {
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        memcpy(offsets[bone], humanoid_bone((GatherBone)bone)->offset_m, sizeof(vec3));
    }
}

// The performer's own proportions, with the standard figure's fingers and face.
static void performer_offsets(const GatherRigClip *clip, vec3 offsets[GATHER_BONE_COUNT]) {
    GatherBodyPose body = {.size = sizeof body};
    Figure figure;
    gatherrig_clip_sample(clip, 0, &body, NULL);
    standard_offsets(offsets);
    pose_figure(&body, offsets, &figure);
    gatherrig_clip_joints(clip, 0, figure.joints);
    for (int bone = 1; bone <= GATHER_BONE_RIGHT_TOES; bone++) {
        GatherBone parent = humanoid_bone((GatherBone)bone)->parent;
        versor back;
        glm_quat_conjugate(figure.turns[parent], back);
        glm_vec3_sub(figure.joints[bone], figure.joints[parent], offsets[bone]);
        glm_quat_rotatev(back, offsets[bone], offsets[bone]);
    }
}

static void measure(GatherBodyPose *body, PoseDetail detail, vec3 offsets[GATHER_BONE_COUNT],
                    Worst *worst) {
    GatherBodyPose unpacked;
    size_t size = bodies_round_trip(body, detail, &unpacked);
    worst->poses++;
    worst->size_sum += size;
    worst->size_max = MAX_OF(worst->size_max, size);
    float place_m = glm_vec3_distance(body->head, unpacked.head);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        place_m = fmaxf(place_m, glm_vec3_distance(body->hands[hand], unpacked.hands[hand]));
    }
    worst->place_error_m = fmaxf(worst->place_error_m, place_m);

    Figure sent, shown;
    pose_figure(body, offsets, &sent);
    pose_figure(&unpacked, offsets, &shown);
    int last = detail == POSE_DETAIL_FINE ? GATHER_BONE_JAW : GATHER_BONE_RIGHT_TOES;
    for (int bone = 0; bone <= last; bone++) {
        float error_m = glm_vec3_distance(sent.joints[bone], shown.joints[bone]);
        worst->joint_error_m = fmaxf(worst->joint_error_m, error_m);
        if (bone == GATHER_BONE_HEAD || bone == GATHER_BONE_LEFT_HAND ||
            bone == GATHER_BONE_RIGHT_HAND) {
            worst->end_error_m = fmaxf(worst->end_error_m, error_m);
        }
    }
}

static void measure_clip(const char *path, PoseDetail detail, bool fingers, Worst *worst) {
    Buffer file = {0};
    Error error;
    ck_assert_msg(file_read(path, CLIP_SIZE_MAX, &file, &error), "%s", error.message);
    GatherRigClip *clip = gatherrig_clip_read(file.data, file.size, 1.8f, NULL);
    ck_assert_ptr_nonnull(clip);
    GatherRigClipInfo info = {.size = sizeof info};
    gatherrig_clip_info(clip, &info);
    vec3 offsets[GATHER_BONE_COUNT];
    performer_offsets(clip, offsets);
    for (int i = 0; i * SAMPLE_S <= info.duration_s; i++) {
        GatherBodyPose body = {.size = sizeof body};
        gatherrig_clip_sample(clip, i * SAMPLE_S, &body, NULL);
        bodies_curl_fingers(&body, fingers ? (float)(i % 23) / 22 : 0);
        body.parts &= fingers ? UINT32_MAX : ~(uint32_t)GATHER_POSE_FINGERS;
        measure(&body, detail, offsets, worst);
    }
    gatherrig_clip_destroy(clip);
    buffer_free(&file);
}

// Returns false where there is no motion capture.
static bool measure_clips(PoseDetail detail, bool fingers, Worst *worst) {
    char folder[PATH_MAX];
    char pattern[PATH_MAX + sizeof "/*.bvh"];
    if (!test_data_path("motion", folder, sizeof folder)) {
        return false;
    }
    snprintf(pattern, sizeof pattern, "%s/*.bvh", folder);
    glob_t found;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        measure_clip(found.gl_pathv[i], detail, fingers, worst);
    }
    globfree(&found);
    ck_assert_uint_gt(worst->poses, 0);
    printf("%s%s, %zu poses: %zu bytes, at most %zu; head and hands within %.1f mm (%.1f by "
           "rotations), joints within %.1f mm\n",
           detail == POSE_DETAIL_FINE ? "fine" : "coarse", fingers ? " with fingers" : "",
           worst->poses, worst->size_sum / MAX_OF(worst->poses, 1), worst->size_max,
           worst->place_error_m * 1000, worst->end_error_m * 1000, worst->joint_error_m * 1000);
    fflush(stdout);
    return true;
}

START_TEST(fine_motion_keeps_head_and_hands_within_2_mm_and_joints_within_1_cm) {
    Worst worst = {0};
    if (measure_clips(POSE_DETAIL_FINE, _i == 1, &worst)) {
        ck_assert_float_le(worst.place_error_m, 0.002f);
        ck_assert_float_le(worst.end_error_m, 0.002f);
        ck_assert_float_le(worst.joint_error_m, 0.01f);
    }
}

START_TEST(coarse_motion_keeps_joints_within_10_cm) {
    Worst worst = {0};
    if (measure_clips(POSE_DETAIL_COARSE, false, &worst)) {
        ck_assert_float_le(worst.joint_error_m, 0.1f);
    }
}

// At a degree a second, the hand moves a third of a millimetre between poses. Steps too large for
// that would show as jumps, or as movement backwards.
START_TEST(a_slowly_raised_arm_does_not_shimmer) {
    vec3 offsets[GATHER_BONE_COUNT];
    standard_offsets(offsets);
    GatherBodyPose body;
    humanoid_rest_pose(&body);
    vec3 last = {0};
    for (int frame = 0; frame < 900; frame++) {
        versor raised;
        glm_quatv(raised, glm_rad(-60 + (float)frame / 30), (vec3){0, 0.3f, 1});
        memcpy(body.rotations[GATHER_BONE_LEFT_UPPER_ARM], raised, sizeof raised);
        GatherBodyPose unpacked;
        Figure shown;
        bodies_round_trip(&body, POSE_DETAIL_FINE, &unpacked);
        pose_figure(&unpacked, offsets, &shown);
        float *hand = shown.joints[GATHER_BONE_LEFT_HAND];
        ck_assert(frame == 0 ||
                  (glm_vec3_distance(hand, last) < 0.0008f && hand[1] > last[1] - 2e-4f));
        glm_vec3_copy(hand, last);
    }
}

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, fine_motion_keeps_head_and_hands_within_2_mm_and_joints_within_1_cm,
                        0, 2);
    tcase_add_test(tests, coarse_motion_keeps_joints_within_10_cm);
    tcase_add_test(tests, a_slowly_raised_arm_does_not_shimmer);
}
