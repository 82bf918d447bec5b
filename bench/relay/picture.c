// Measures the picture against the bytes. A crowd performs motion capture, and viewers in its
// middle, each with a budget of its own, compare what gather_present shows with the clips.
//
//     picture PORT PERFORMERS SECONDS KBIT,KBIT,... CLIP...
//
// It uses only what every release has, so that the benchmark can link it with an earlier libgather
// and judge both by one measure. The server must allow moves of 100 m/s.
#include "base/humanoid.h"
#include "gather/gather.h"
#include "gatherrig/clip.h"
#include "platform/clock.h"
#include "platform/file.h"

#include <assert.h>
#include <cglm/quat.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RADIUS_M 19.5
#define GOLDEN_ANGLE 2.399963229728653
#define WALK_S 2.0
#define WARMUP_S 5.0 // with the walk
#define TURN_US (US_PER_S / 30)

enum {
    PERFORMERS_MAX = 1000,
    VIEWERS_MAX = 16,
    CLIPS_MAX = 64,
    CLIP_SIZE_MAX = 64 << 20,
    BANDS = 4,
    SAMPLES_MAX = 1 << 14, // of one viewer, in one band
    SHOWN_PER_TURN = 6     // likewise
};

static const double BAND_ENDS_M[BANDS] = {3, 6, 12, RADIUS_M + 1};

typedef struct {
    GatherClient *client;
    double start[3];
} Actor;

typedef struct {
    Actor actor;
    uint64_t bytes_before;
    size_t counts[BANDS];
    float errors_mm[BANDS][SAMPLES_MAX];
} Viewer;

typedef struct {
    size_t clip_count;
    GatherRigClip *clips[CLIPS_MAX];
    size_t performer_count;
    Actor performers[PERFORMERS_MAX];
    size_t viewer_count;
    Viewer viewers[VIEWERS_MAX];
    uint64_t start_us;
} Scene;

static void require(bool holds, const char *complaint) {
    if (!holds) {
        fprintf(stderr, "picture: %s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static void join(Actor *actor, const char *port, size_t number, GatherPoseMode mode) {
    char server[32];
    char name[32];
    uint8_t key[GATHER_KEY_SIZE];
    snprintf(server, sizeof server, "127.0.0.1:%s", port);
    snprintf(name, sizeof name, "picture%04zu", number);
    randombytes_buf(key, sizeof key);
    GatherClientDef def = {.size = sizeof def,
                           .server = server,
                           .name = name,
                           .secret_key = key,
                           .pose_mode = mode,
                           .flags = GATHER_NO_RECONNECT};
    require(gather_create(&def, &actor->client) == GATHER_OK, "a client did not start");
}

static bool poll_until_synced(Actor *actor) {
    gather_poll(actor->client);
    GatherState state = gather_session(actor->client)->state;
    require(state != GATHER_STATE_CLOSED, "a client was not let in");
    if (state == GATHER_STATE_SYNCED) {
        memcpy(actor->start, gather_self(actor->client)->position, sizeof actor->start);
    }
    return state == GATHER_STATE_SYNCED;
}

static void await_everyone(Scene *scene) {
    for (size_t synced = 0; synced < scene->performer_count + scene->viewer_count; usleep(5000)) {
        synced = 0;
        for (size_t i = 0; i < scene->performer_count; i++) {
            synced += poll_until_synced(&scene->performers[i]);
        }
        for (size_t i = 0; i < scene->viewer_count; i++) {
            synced += poll_until_synced(&scene->viewers[i].actor);
        }
    }
}

// As the seeds of a sunflower, so the performers are in order of their distance from the middle.
static double distance_of(const Scene *scene, size_t performer) {
    return RADIUS_M * sqrt(((double)performer + 0.5) / (double)scene->performer_count);
}

static void walk(const Scene *scene, const Actor *actor, double distance_m, double angle,
                 double time_s) {
    const double *middle = scene->viewers[0].actor.start;
    double goal[3] = {middle[0] + distance_m * sin(angle), middle[1],
                      middle[2] + distance_m * cos(angle)};
    for (int axis = 0; axis < 3; axis++) {
        goal[axis] += (actor->start[axis] - goal[axis]) * fmax(1 - time_s / WALK_S, 0);
    }
    if (time_s < WALK_S + 0.5) {
        gather_move(actor->client, goal, 0);
    }
}

// Each clip plays forwards and then backwards, so that the motion never jumps.
static void perform(const Scene *scene, size_t performer, double time_s, GatherBodyPose *body) {
    const GatherRigClip *clip = scene->clips[performer % scene->clip_count];
    GatherRigClipInfo info = {.size = sizeof info};
    gatherrig_clip_info(clip, &info);
    *body = (GatherBodyPose){.size = sizeof *body};
    double at_s = fabs(remainder(time_s + 1.7 * (double)performer, 2 * info.duration_s));
    gatherrig_clip_sample(clip, at_s, body, NULL);
}

static void place_joints(const GatherBodyPose *body, vec3 joints[GATHER_BONE_COUNT]) {
    versor turns[GATHER_BONE_COUNT];
    memcpy(turns, body->rotations, sizeof turns);
    memcpy(joints[GATHER_BONE_HIPS], body->hips, sizeof(vec3));
    for (int bone = GATHER_BONE_SPINE; bone <= GATHER_BONE_RIGHT_TOES; bone++) {
        const HumanoidBone *link = humanoid_bone((GatherBone)bone);
        glm_quat_rotatev(turns[link->parent], (float *)link->offset_m, joints[bone]);
        glm_vec3_add(joints[link->parent], joints[bone], joints[bone]);
        versor local;
        glm_quat_copy(turns[bone], local);
        glm_quat_mul(turns[link->parent], local, turns[bone]);
    }
}

static float worst_joint_mm(const GatherBodyPose *truth, const GatherBodyPose *shown) {
    vec3 joints[2][GATHER_BONE_COUNT];
    place_joints(truth, joints[0]);
    place_joints(shown, joints[1]);
    float worst_m = 0;
    for (int bone = 0; bone <= GATHER_BONE_RIGHT_TOES; bone++) {
        worst_m = fmaxf(worst_m, glm_vec3_distance(joints[0][bone], joints[1][bone]));
    }
    return worst_m * 1000;
}

static double scene_time_s(const Scene *scene) {
    return (double)(clock_monotonic_us() - scene->start_us) / US_PER_S;
}

// A body that is not shown at all is as wrong as can be: it counts as a T-pose.
static void watch(const Scene *scene, Viewer *viewer, double polled_s) {
    for (size_t band = 0, first = 0, end = 0; band < BANDS; band++, first = end) {
        while (end < scene->performer_count && distance_of(scene, end) < BAND_ENDS_M[band]) {
            end++;
        }
        for (int i = 0; i < SHOWN_PER_TURN && end > first && viewer->counts[band] < SAMPLES_MAX;
             i++) {
            size_t performer = first + viewer->counts[band] % (end - first);
            GatherPresence presence = {.size = sizeof presence};
            GatherBodyPose shown;
            GatherBodyPose truth;
            humanoid_rest_pose(&shown);
            gather_present(viewer->actor.client,
                           gather_session(scene->performers[performer].client)->player_id,
                           &presence, &shown, NULL);
            perform(scene, performer, polled_s - presence.delay_ms / 1000, &truth);
            viewer->errors_mm[band][viewer->counts[band]++] = worst_joint_mm(&truth, &shown);
        }
    }
}

static uint64_t bytes_received(const Viewer *viewer) {
    GatherStats stats = {.size = sizeof stats};
    gather_stats(viewer->actor.client, &stats);
    return stats.bytes_received;
}

// A client that reads the server's time a whole turn late sets its clock up to 16 ms wrong. Two
// such clocks would differ by more than the errors that are measured here, and by chance. So while
// the scene warms up, each is polled again soon after its turn.
static void hear_clock(Scene *scene, size_t i) {
    gather_poll(i < scene->performer_count
                    ? scene->performers[i].client
                    : scene->viewers[i - scene->performer_count].actor.client);
}

// Everyone's turns are spread evenly over each thirtieth of a second.
static void run(Scene *scene, double until_s, uint64_t *turn) {
    size_t count = scene->performer_count + scene->viewer_count;
    assert(count > 0);
    for (; scene_time_s(scene) < until_s; ++*turn) {
        uint64_t due_us = scene->start_us + *turn * TURN_US / count;
        uint64_t now_us = clock_monotonic_us();
        if (due_us > now_us) {
            usleep((useconds_t)(due_us - now_us));
        }
        size_t i = *turn % count;
        double time_s = scene_time_s(scene);
        if (time_s < WARMUP_S) {
            hear_clock(scene, (i + count - count / 16) % count);
        }
        if (i < scene->performer_count) {
            GatherClient *client = scene->performers[i].client;
            uint64_t captured_us = gather_now_us(client);
            GatherBodyPose body;
            perform(scene, i, time_s, &body);
            gather_poll(client);
            walk(scene, &scene->performers[i], distance_of(scene, i), GOLDEN_ANGLE * (double)i,
                 time_s);
            gather_send_body(client, &body, captured_us);
        } else {
            Viewer *viewer = &scene->viewers[i - scene->performer_count];
            gather_poll(viewer->actor.client);
            walk(scene, &viewer->actor, 0, 0, time_s);
            watch(scene, viewer, time_s);
        }
    }
}

static int compare_floats(const void *first, const void *second) {
    float a = *(const float *)first;
    float b = *(const float *)second;
    return (a > b) - (a < b);
}

static void print_viewer(Viewer *viewer, double seconds) {
    printf("{\"kbitPerS\":%.0f,\"bands\":[",
           (double)(bytes_received(viewer) - viewer->bytes_before) / 125 / seconds);
    for (size_t band = 0; band < BANDS; band++) {
        float *errors_mm = viewer->errors_mm[band];
        size_t count = viewer->counts[band];
        qsort(errors_mm, count, sizeof *errors_mm, compare_floats);
        printf("%s{\"toM\":%.0f,\"p50\":%.2f,\"p99\":%.2f}", band > 0 ? "," : "", BAND_ENDS_M[band],
               errors_mm[count / 2], errors_mm[count * 99 / 100]);
    }
    puts("]}");
}

static void read_clips(Scene *scene, char **paths) {
    for (; *paths && scene->clip_count < CLIPS_MAX; paths++) {
        Buffer file = {0};
        Error error;
        require(file_read(*paths, CLIP_SIZE_MAX, &file, &error), error.message);
        GatherRigClip *clip = gatherrig_clip_read(file.data, file.size, HUMANOID_HEIGHT_M, NULL);
        require(clip != NULL, "a clip cannot be read");
        scene->clips[scene->clip_count++] = clip;
        buffer_free(&file);
    }
}

int main(int argc, char **argv) {
    require(argc > 5 && sodium_init() >= 0,
            "usage: picture PORT PERFORMERS SECONDS KBIT,KBIT,... CLIP...");
    Scene *scene = calloc(1, sizeof *scene);
    require(scene != NULL, "out of memory");
    read_clips(scene, argv + 5);
    scene->performer_count = MIN_OF(strtoul(argv[2], NULL, 10), PERFORMERS_MAX);
    for (size_t i = 0; i < scene->performer_count; i++) {
        join(&scene->performers[i], argv[1], i, GATHER_POSES_COUNT);
        gather_set_budget(scene->performers[i].client, 1); // they only perform
    }
    for (char *at = argv[4]; *at && scene->viewer_count < VIEWERS_MAX; at += *at != '\0') {
        Actor *actor = &scene->viewers[scene->viewer_count].actor;
        join(actor, argv[1], PERFORMERS_MAX + scene->viewer_count++, GATHER_POSES_KEEP);
        gather_set_budget(actor->client, (uint32_t)strtoul(at, &at, 10));
    }
    await_everyone(scene);

    scene->start_us = clock_monotonic_us();
    uint64_t turn = 0;
    run(scene, WARMUP_S, &turn);
    for (Viewer *viewer = scene->viewers; viewer < scene->viewers + scene->viewer_count; viewer++) {
        viewer->bytes_before = bytes_received(viewer);
        memset(viewer->counts, 0, sizeof viewer->counts);
    }
    double seconds = strtod(argv[3], NULL);
    run(scene, WARMUP_S + seconds, &turn);
    for (size_t i = 0; i < scene->viewer_count; i++) {
        print_viewer(&scene->viewers[i], seconds);
    }
    exit(EXIT_SUCCESS); // the clients are simply left, since the server goes too
}
