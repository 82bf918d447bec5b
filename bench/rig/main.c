// What a frame with a thousand remote bodies costs a game: libgather takes in, unpacks and
// interpolates each one's poses, and libgatherrig retargets them with IK.
//
// Usage: build/bench/rig CLIP.bvh [AVATAR]...
#include "base/memory.h"
#include "gatherrig/gatherrig.h"
#include "libgather/core/track.h"
#include "libgatherrig/rig_limits.h"
#include "platform/file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BODIES 1000
#define FRAMES 600
#define WARM_UP_FRAMES 30
#define FRAME_MS (1000.0 / 90)
#define FRAMES_PER_POSE 3
#define NETWORK_DELAY_MS 20

typedef struct {
    Track *track;
    GatherRigAvatar *avatar;
    PoseFrame arriving;
} Remote;

// The linker's wrappers take no argument through which to reach a counter.
static size_t allocations;

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size) {
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    allocations++;
    return __real_realloc(block, size);
}

static void require(bool done, const char *why) {
    if (!done) {
        fprintf(stderr, "rig: %s\n", why);
        exit(EXIT_FAILURE);
    }
}

static Buffer read_file(const char *path) {
    Buffer bytes = {0};
    Error error;
    require(file_read(path, RIG_FILE_SIZE_MAX, &bytes, &error), error.message);
    return bytes;
}

static double processor_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bool sends(int body, int frame) {
    return frame == 0 || (body + frame) % FRAMES_PER_POSE == 0;
}

// The senders' work, which is not timed. All have curled fingers, which the clips lack.
static void send_poses(Remote *remotes, const GatherRigClip *clip, int frame) {
    GatherRigClipInfo info = {.size = sizeof info};
    gatherrig_clip_info(clip, &info);
    for (int i = 0; i < BODIES; i++) {
        if (!sends(i, frame)) {
            continue;
        }
        double time_s = i * 0.37 + frame * FRAME_MS / 1000;
        GatherBodyPose pose = {.size = sizeof pose};
        gatherrig_clip_sample(clip, fmod(time_s, info.duration_s), &pose, NULL);
        pose.parts |= GATHER_POSE_FINGERS;
        for (int bone = GATHER_BONE_LEFT_THUMB_METACARPAL; bone < GATHER_BONE_LEFT_EYE; bone++) {
            float half = 0.3f * sinf((float)time_s + (float)bone);
            memcpy(pose.rotations[bone], (float[]){0, 0, sinf(half), cosf(half)}, sizeof(float[4]));
        }
        pose_frame_from_body(&remotes[i].arriving, &pose);
    }
}

static void show_frame(Remote *remotes, int frame, bool retargets) {
    double now_ms = frame * FRAME_MS + NETWORK_DELAY_MS;
    for (int i = 0; i < BODIES; i++) {
        Remote *remote = &remotes[i];
        if (sends(i, frame)) {
            track_add_pose(remote->track, now_ms, frame * FRAME_MS, &remote->arriving);
        }
        GatherBodyPose pose = {.size = sizeof pose};
        GatherRigError error;
        track_play_body(remote->track, now_ms, &pose);
        require(!retargets || gatherrig_avatar_pose(remote->avatar, &pose, &error), error.message);
    }
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// With no skeleton, it stops before retargeting.
static void measure(const char *name, const GatherRigSkeleton *skeleton,
                    const GatherRigClip *clip) {
    Remote *remotes = memory_alloc(BODIES, sizeof *remotes);
    for (int i = 0; i < BODIES; i++) {
        remotes[i].track = track_create((Root){0});
        remotes[i].avatar = skeleton ? gatherrig_avatar_create(skeleton, NULL, NULL) : NULL;
        memory_require(remotes[i].track && (remotes[i].avatar || !skeleton));
    }
    require(allocations > 0, "allocations are not being counted");
    size_t allocations_before = allocations;
    double times_ms[WARM_UP_FRAMES + FRAMES];
    for (int frame = 0; frame < WARM_UP_FRAMES + FRAMES; frame++) {
        send_poses(remotes, clip, frame);
        double start_ms = processor_ms();
        show_frame(remotes, frame, skeleton != NULL);
        times_ms[frame] = processor_ms() - start_ms;
    }
    size_t allocated = allocations - allocations_before;
    double *timed_ms = times_ms + WARM_UP_FRAMES;
    qsort(timed_ms, FRAMES, sizeof *timed_ms, compare_times);
    printf("%-36s %9.2f %7.2f %12zu\n", name, timed_ms[FRAMES / 2], timed_ms[FRAMES * 99 / 100],
           allocated);
    for (int i = 0; i < BODIES; i++) {
        free(remotes[i].track);
        gatherrig_avatar_destroy(remotes[i].avatar);
    }
    free(remotes);
}

int main(int argc, char **argv) {
    require(argc >= 2, "usage: build/bench/rig CLIP.bvh [AVATAR]...");
    GatherRigError error;
    Buffer bytes = read_file(argv[1]);
    GatherRigClip *clip = gatherrig_clip_read(bytes.data, bytes.size, 0, &error);
    require(clip != NULL, error.message);
    buffer_free(&bytes);

    printf("%-36s %9s %7s %12s\n", "a frame of 1,000 bodies", "median ms", "p99 ms", "allocations");
    measure("unpack and interpolate alone", NULL, clip);
    for (int i = 1; i < argc; i++) {
        bytes = i > 1 ? read_file(argv[i]) : (Buffer){0};
        GatherRigSkeleton *skeleton = i > 1
                                          ? gatherrig_skeleton_read(bytes.data, bytes.size, &error)
                                          : gatherrig_skeleton_standard(&error);
        require(skeleton != NULL, error.message);
        measure(i > 1 ? basename(argv[i]) : "the standard humanoid", skeleton, clip);
        gatherrig_skeleton_destroy(skeleton);
        buffer_free(&bytes);
    }
    gatherrig_clip_destroy(clip);
    return EXIT_SUCCESS;
}
