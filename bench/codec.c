// The pose codec by itself, on motion capture: bytes and error at each level, and its speed.
//
//     build/bench/codec FOLDER [--noise] [--fingers]
//
// The performer is made 1.8 m tall. Errors are against the pose that was sent.
#include "base/humanoid.h"
#include "gatherbot/motion/motions.h"
#include "platform/clock.h"
#include "platform/flags.h"
#include "protocol/pose/block.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define HEIGHT_M 1.8f

static const unsigned AGES[] = {0, 1, 2, 4, 8, 14};

typedef struct {
    GatherBodyPose body;
    PoseFrame frame;
    uint32_t place_in_clip;
} Sample;

typedef ARRAY(Sample) Samples;

static void sample_clips(const Motions *motions, bool has_noise, Samples *samples) {
    Random random = {0};
    for (size_t i = 0; i < motions->clips.count; i++) {
        const Motion *clip = &motions->clips.items[i];
        MotionPlayer player = {0};
        LiveChannels live = {0};
        for (uint32_t at = 0; at < clip->frame_count; at++) {
            Sample sample = {.place_in_clip = at};
            motion_advance(&player, clip, 0);
            motion_pose(&player, HEIGHT_M, &sample.body);
            if (has_noise) {
                motion_add_noise(&sample.body, &random);
            }
            pose_frame_from_body(&sample.frame, &sample.body);
            pose_frame_keep_live(&sample.frame, &live);
            sample.frame.sequence = at;
            sample.frame.time_ms = at * 1000 / MOTION_HZ;
            ARRAY_PUSH(samples, sample);
        }
    }
}

static double mean_size(const Samples *samples, unsigned level, unsigned age) {
    size_t bytes = 0;
    size_t count = 0;
    for (const Sample *sample = samples->items; sample < samples->items + samples->count;
         sample++) {
        if (sample->place_in_clip >= age) {
            uint8_t entry[POSE_ENTRY_SIZE_MAX];
            PoseBaseline baseline = {age > 0 ? &(sample - age)->frame : NULL, level, age};
            bytes += pose_entry_write(entry, 0, &sample->frame, level, baseline);
            count++;
        }
    }
    return (double)bytes / (double)count;
}

static int compare_floats(const void *first, const void *second) {
    float a = *(const float *)first;
    float b = *(const float *)second;
    return (a > b) - (a < b);
}

static double error_p99_mm(const Samples *samples, unsigned level) {
    float *errors_m = memory_alloc(samples->count, sizeof *errors_m);
    for (size_t i = 0; i < samples->count; i++) {
        uint8_t bytes[POSE_DELTA_SIZE_MAX];
        BitWriter writer = {.bytes = bytes};
        pose_delta_write(&writer, &samples->items[i].frame, level, (PoseBaseline){0});
        PoseFrame frame;
        pose_delta_read(&(BitReader){bytes, bits_to_bytes(writer.at), 0}, &frame,
                        (PoseBaseline){0});
        GatherBodyPose shown;
        pose_frame_to_body(&frame, &shown);
        errors_m[i] = motion_worst_joint_m(&samples->items[i].body, &shown, HEIGHT_M);
    }
    qsort(errors_m, samples->count, sizeof *errors_m, compare_floats);
    double error_mm = errors_m[samples->count * 99 / 100] * 1000;
    free(errors_m);
    return error_mm;
}

static double nearest_use_m(unsigned level) {
    float distance_mm = 0;
    while (pose_level_at(distance_mm * distance_mm) < level) {
        distance_mm += 10;
    }
    return distance_mm / 1000;
}

static void print_table(const Samples *samples) {
    printf("%zu poses. Mean bytes of an entry, by how many frames back its baseline is.\n\n",
           samples->count);
    puts("| level | from, m | allowed there, mm | worst joint p99, mm | none | 1 | 2 | 4 | 8 | 14 "
         "|");
    puts("|---|---|---|---|---|---|---|---|---|---|");
    for (unsigned level = 0; level <= POSE_LEVEL_MAX; level++) {
        double from_m = nearest_use_m(level);
        printf("| %u | %.1f | %.1f | %.1f |", level, from_m,
               fmax(3, from_m * 1000 * tan(0.1 * M_PI / 180)), error_p99_mm(samples, level));
        for (size_t i = 0; i < COUNT_OF(AGES); i++) {
            printf(" %.1f |", mean_size(samples, level, AGES[i]));
        }
        putchar('\n');
    }
}

// The quickest of several passes, which is the one that was disturbed least.
static void print_speed(const Samples *samples) {
    uint64_t least_us = UINT64_MAX;
    for (int pass = 0; pass < 50; pass++) {
        uint64_t start_us = clock_monotonic_us();
        mean_size(samples, 3, 2);
        uint64_t spent_us = clock_monotonic_us() - start_us;
        least_us = MIN_OF(least_us, spent_us);
    }
    printf("\nAn entry takes %.0f ns to encode.\n",
           1000 * (double)least_us / (double)samples->count);
}

int main(int argc, char **argv) {
    bool has_noise = false;
    bool has_fingers = false;
    const Flag flags[] = {{"--noise", .on = &has_noise}, {"--fingers", .on = &has_fingers}};
    Error error = {"usage: codec FOLDER [--noise] [--fingers]"};
    Motions motions;
    if (argc < 2 || !flags_read_all(flags, COUNT_OF(flags), argv + 2, &error) ||
        !motions_load(&motions, argv[1], has_fingers, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    Samples samples = {0};
    sample_clips(&motions, has_noise, &samples);
    print_table(&samples);
    print_speed(&samples);
    free(samples.items);
    motions_free(&motions);
    return EXIT_SUCCESS;
}
