// The codec's promises of accuracy, on motion capture and on a slowly moving arm.
#include "base/humanoid.h"
#include "base/quaternion.h"
#include "gatherrig/clip.h"
#include "platform/file.h"
#include "protocol/pose/delta.h"
#include "tests/protocol/pose/bodies.h"
#include "tests/support/suite.h"

#include <cglm/quat.h>
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLIP_SIZE_MAX ((size_t)64 * 1024 * 1024)
#define SAMPLE_S 0.1

typedef struct {
    vec3 joints[GATHER_BONE_COUNT];
    versor turns[GATHER_BONE_COUNT]; // in root space
} Figure;

// For each level, how many poses had a joint further off than the level may put it.
typedef struct {
    size_t poses;
    float allowed_m[POSE_LEVEL_MAX + 1];
    size_t misses[POSE_LEVEL_MAX + 1];
} Accuracy;

static void pose_figure(const GatherBodyPose *body, vec3 offsets[GATHER_BONE_COUNT],
                        Figure *figure) {
    memcpy(figure->turns, body->rotations, sizeof figure->turns);
    memcpy(figure->joints[GATHER_BONE_HIPS], body->hips, sizeof(vec3));
    for (int bone = 1; bone < GATHER_BONE_COUNT; bone++) {
        GatherBone parent = humanoid_bone((GatherBone)bone)->parent;
        quaternion_multiply(figure->turns[parent], figure->turns[bone], figure->turns[bone]);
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

static float worst_joint_m(GatherBodyPose *body, unsigned level, vec3 offsets[GATHER_BONE_COUNT]) {
    GatherBodyPose decoded;
    bodies_round_trip(body, level, &decoded);
    float worst_m = glm_vec3_distance(body->head, decoded.head);
    for (int hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        worst_m = fmaxf(worst_m, glm_vec3_distance(body->hands[hand], decoded.hands[hand]));
    }
    Figure sent, shown;
    pose_figure(body, offsets, &sent);
    pose_figure(&decoded, offsets, &shown);
    for (int bone = 0; bone < GATHER_BONE_COUNT; bone++) {
        worst_m = fmaxf(worst_m, glm_vec3_distance(sent.joints[bone], shown.joints[bone]));
    }
    return worst_m;
}

static void measure_clip(const char *path, bool fingers, Accuracy *accuracy) {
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
        accuracy->poses++;
        for (unsigned level = 0; level <= POSE_LEVEL_MAX; level++) {
            accuracy->misses[level] +=
                worst_joint_m(&body, level, offsets) > accuracy->allowed_m[level];
        }
    }
    gatherrig_clip_destroy(clip);
    buffer_free(&file);
}

// Each level is judged at the least distance at which it is used.
START_TEST(at_p99_every_joint_is_within_3_mm_or_a_tenth_of_a_degree) {
    char folder[PATH_MAX];
    if (!test_data_path("motion", folder, sizeof folder)) {
        return;
    }
    Accuracy accuracy = {0};
    for (int distance_mm = 100000; distance_mm > 0; distance_mm -= 10) {
        float allowed_m = fmaxf(0.003f, (float)distance_mm / 1000 * tanf(glm_rad(0.1f)));
        accuracy.allowed_m[pose_level_at((float)distance_mm * (float)distance_mm)] = allowed_m;
    }
    DIR *clips = opendir(folder);
    ck_assert_ptr_nonnull(clips);
    for (const struct dirent *clip; (clip = readdir(clips));) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, clip->d_name);
        if (strstr(clip->d_name, ".bvh")) {
            measure_clip(path, _i == 1, &accuracy);
        }
    }
    closedir(clips);
    for (unsigned level = 0; level <= POSE_LEVEL_MAX; level++) {
        ck_assert_msg(accuracy.misses[level] * 100 < accuracy.poses, "level %u: %zu of %zu", level,
                      accuracy.misses[level], accuracy.poses);
    }
}

// At a degree a second, the hand moves a third of a millimetre between poses. Steps too large for
// that would show as jumps, or as movement backwards. tests/libgather has the other levels.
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
        GatherBodyPose decoded;
        Figure shown;
        bodies_round_trip(&body, 0, &decoded);
        pose_figure(&decoded, offsets, &shown);
        float *hand = shown.joints[GATHER_BONE_LEFT_HAND];
        ck_assert(frame == 0 ||
                  (glm_vec3_distance(hand, last) < 0.0008f && hand[1] > last[1] - 2e-4f));
        glm_vec3_copy(hand, last);
    }
}

void test_register(TCase *tests) {
    tcase_add_loop_test(tests, at_p99_every_joint_is_within_3_mm_or_a_tenth_of_a_degree, 0, 2);
    tcase_add_test(tests, a_slowly_raised_arm_does_not_shimmer);
}
