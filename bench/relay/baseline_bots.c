// The baseline's players. They report as `gatherbot load --json` does; every sender counts as near.
#include "base/humanoid.h"
#include "base/memory.h"
#include "bench/relay/baseline.h"
#include "bench/relay/support.h"
#include "gatherrig/clip.h"
#include "platform/clock.h"
#include "platform/file.h"

#include <stdio.h>
#include <string.h>

#define CLIP_SIZE_MAX ((size_t)64 * 1024 * 1024)
#define AGE_STEP_US 100
#define AGE_STEPS 100000

typedef struct {
    uint64_t sent_us;
    uint8_t floats[BASELINE_POSE_SIZE - sizeof(uint64_t)];
} Pose;

typedef struct {
    ENetHost *host;
    ENetPeer *peer;
    uint64_t next_pose_us;
    size_t frame;
} Bot;

typedef struct {
    ARRAY(Pose) motion;
    Bot bots[BASELINE_PLAYERS_MAX];
    size_t bot_count;
    Window window;
    uint64_t sent;
    uint64_t received;
    uint32_t ages[AGE_STEPS];
} Crowd;

static void add_frame(Crowd *crowd, const GatherBodyPose *body) {
    Pose pose = {0};
    memcpy(pose.floats, body, sizeof pose.floats);
    ARRAY_PUSH(&crowd->motion, pose);
}

static void add_clip(Crowd *crowd, const char *path) {
    Buffer file = {0};
    Error error;
    support_require(file_read(path, CLIP_SIZE_MAX, &file, &error), path);
    GatherRigClip *clip = gatherrig_clip_read(file.data, file.size, 0, NULL);
    support_require(clip != NULL, path);
    GatherRigClipInfo info = {.size = sizeof info};
    gatherrig_clip_info(clip, &info);
    for (int frame = 0; frame < info.duration_s * 30; frame++) {
        GatherBodyPose body = {.size = sizeof body};
        gatherrig_clip_sample(clip, frame / 30.0, &body, NULL);
        add_frame(crowd, &body);
    }
    gatherrig_clip_destroy(clip);
    buffer_free(&file);
}

static void connect_bots(Crowd *crowd, uint16_t port) {
    ENetAddress server = {htonl(INADDR_LOOPBACK), port};
    for (size_t i = 0; i < crowd->bot_count; i++) {
        Bot *bot = &crowd->bots[i];
        bot->host = enet_host_create(NULL, 1, 1, 0, 0);
        support_require(bot->host != NULL, "enet_host_create");
        bot->host->peers[0].mtu = BASELINE_MTU; // before the request to connect carries it
        bot->peer = enet_host_connect(bot->host, &server, 1, 0);
        bot->frame = i * crowd->motion.count / crowd->bot_count;
        bot->next_pose_us = crowd->window.open_us - SUPPORT_WARMUP_US / 2 +
                            i * SUPPORT_POSE_INTERVAL_US / crowd->bot_count;
    }
}

static void run_bot(Crowd *crowd, Bot *bot) {
    uint64_t now_us = clock_monotonic_us();
    if (now_us >= bot->next_pose_us && bot->peer->state == ENET_PEER_STATE_CONNECTED) {
        bot->next_pose_us += SUPPORT_POSE_INTERVAL_US;
        Pose *pose = &crowd->motion.items[bot->frame++ % crowd->motion.count];
        pose->sent_us = now_us;
        enet_peer_send(bot->peer, 0, enet_packet_create(pose, BASELINE_POSE_SIZE, 0));
        crowd->sent += crowd->window.is_open;
    }
    for (ENetEvent event; enet_host_service(bot->host, &event, 0) > 0;) {
        if (event.type != ENET_EVENT_TYPE_RECEIVE) {
            continue;
        }
        uint64_t sent_us;
        memcpy(&sent_us, event.packet->data, sizeof sent_us);
        uint64_t step = (clock_monotonic_us() - sent_us) / AGE_STEP_US;
        crowd->ages[MIN_OF(step, AGE_STEPS - 1)] += crowd->window.is_open;
        crowd->received += crowd->window.is_open;
        enet_packet_destroy(event.packet);
    }
}

static double age_ms(const Crowd *crowd, double share) {
    size_t step = 0;
    for (uint64_t seen = 0; (double)seen < share * (double)crowd->received; step++) {
        seen += crowd->ages[step];
    }
    return (double)(step * AGE_STEP_US) / US_PER_MS;
}

static void report(const Crowd *crowd, double seconds) {
    size_t connected = 0;
    for (size_t i = 0; i < crowd->bot_count; i++) {
        connected += crowd->bots[i].peer->state == ENET_PEER_STATE_CONNECTED;
    }
    double each_per_s = (double)crowd->received / (double)crowd->bot_count / seconds;
    double hz = each_per_s / (double)(crowd->bot_count - 1);
    printf("{\"bots\":%zu,\"connected\":%zu,\"errors\":0,\"seconds\":%f,\"cpuSeconds\":%f,"
           "\"posesSent\":%ju,\"posesReceived\":%ju,\"nearestHz\":%f,\"farthestHz\":%f,"
           "\"nearestAgeMs\":{\"p50\":%f,\"p99\":%f},\"bytesPerClientPerSecond\":%f}\n",
           crowd->bot_count, connected, seconds, crowd->window.cpu_s, (uintmax_t)crowd->sent,
           (uintmax_t)crowd->received, hz, hz, age_ms(crowd, 0.5), age_ms(crowd, 0.99),
           each_per_s * BASELINE_POSE_SIZE);
}

int main(int argc, char **argv) {
    support_expect_arguments(argc, 3, "baseline_bots PORT BOTS SECONDS [CLIP.bvh]...");
    support_require(enet_initialize() == 0, "enet_initialize");
    Crowd *crowd = memory_alloc(1, sizeof *crowd);
    GatherBodyPose rest;
    humanoid_rest_pose(&rest);
    add_frame(crowd, &rest);
    for (int i = 4; i < argc; i++) {
        add_clip(crowd, argv[i]);
    }
    int64_t seconds = support_number(argv[3], 1, 3600);
    crowd->bot_count = (size_t)support_number(argv[2], 2, BASELINE_PLAYERS_MAX);
    crowd->window = support_window(seconds);
    connect_bots(crowd, (uint16_t)support_number(argv[1], 1, UINT16_MAX));
    while (support_window_update(&crowd->window, support_tick())) {
        for (size_t i = 0; i < crowd->bot_count; i++) {
            run_bot(crowd, &crowd->bots[i]);
        }
    }
    report(crowd, (double)seconds);
    return 0;
}
