// Prints motion capture as the bots would send it, for a peer that is not written in C: 30 poses a
// second, each a line of numbers. Those are the four joints' places, and the body's rotations.
#include "base/humanoid.h"
#include "bench/relay/support.h"
#include "gatherrig/clip.h"
#include "platform/file.h"

#include <stdio.h>

#define CLIP_SIZE_MAX ((size_t)64 * 1024 * 1024)

static void print_numbers(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        printf(" %.9g", (double)numbers[i]);
    }
}

static void print_pose(const GatherBodyPose *body) {
    print_numbers(body->hips, 3);
    print_numbers(body->head, 3);
    for (size_t hand = 0; hand < GATHER_HAND_COUNT; hand++) {
        print_numbers(body->hands[hand], 3);
    }
    for (size_t bone = 0; bone < GATHER_BONE_LEFT_THUMB_METACARPAL; bone++) {
        print_numbers(body->rotations[bone], 4);
    }
    putchar('\n');
}

int main(int argc, char **argv) {
    support_expect_arguments(argc, 1, "motion CLIP.bvh...");
    for (int i = 1; i < argc; i++) {
        Buffer file = {0};
        support_require(file_read(argv[i], CLIP_SIZE_MAX, &file, &(Error){0}), argv[i]);
        GatherRigClip *clip = gatherrig_clip_read(file.data, file.size, HUMANOID_HEIGHT_M, NULL);
        GatherRigClipInfo info = {.size = sizeof info};
        support_require(clip != NULL, argv[i]);
        gatherrig_clip_info(clip, &info);
        for (int frame = 0; frame < info.duration_s * 30; frame++) {
            GatherBodyPose body = {.size = sizeof body};
            gatherrig_clip_sample(clip, frame / 30.0, &body, NULL);
            print_pose(&body);
        }
        gatherrig_clip_destroy(clip);
        buffer_free(&file);
    }
    return 0;
}
