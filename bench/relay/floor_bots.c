// The floor's receivers, which count bytes. With POSE_BYTES above 0, each also sends 30 a second.
//
// They read as often as gatherbot's do, because on loopback that changes what sending costs.
#include "base/memory.h"
#include "bench/relay/floor.h"
#include "gatherbot/load/options.h"

#include <netinet/udp.h>
#include <stdio.h>

#define GREETINGS_PER_TICK 16

typedef struct {
    Seal seal;
    int socket;
} Bot;

static void send_pose(Bot *bot, size_t size) {
    uint8_t datagram[DATAGRAM_SIZE_MAX] = {0};
    seal_encrypt(&bot->seal, datagram, size);
    send(bot->socket, datagram, size, 0);
}

static uint64_t drain(const Bot *bot) {
    uint8_t data[FLOOR_BATCH_SIZE_MAX];
    uint64_t bytes = 0;
    for (ssize_t size; (size = recv(bot->socket, data, sizeof data, 0)) > 0;) {
        bytes += (uint64_t)size;
    }
    return bytes;
}

int main(int argc, char **argv) {
    support_expect_arguments(argc, 6,
                             "floor_bots PORT BOTS SECONDS POSE_BYTES aes|chacha offload|plain");
    uint16_t count = (uint16_t)support_number(argv[2], 1, PLAYERS_MAX);
    int64_t seconds = support_number(argv[3], 1, 3600);
    size_t pose_size = (size_t)support_number(argv[4], 0, DATAGRAM_SIZE_MAX);
    Bot *bots = memory_alloc(count, sizeof *bots);
    for (uint16_t slot = 0; slot < count; slot++) {
        Bot *bot = &bots[slot];
        floor_seal_init(&bot->seal, argv[5], slot);
        bot->socket = support_connect((uint16_t)support_number(argv[1], 1, UINT16_MAX));
        int offload = strcmp(argv[6], "offload") == 0;
        setsockopt(bot->socket, SOL_UDP, UDP_GRO, &offload, sizeof offload);
        send_pose(bot, SEAL_OVERHEAD);
        if (slot % GREETINGS_PER_TICK == 0) {
            support_tick();
        }
    }

    Window window = support_window(seconds);
    uint64_t start_us = support_tick();
    uint64_t turns = 0;
    uint64_t bytes = 0;
    for (uint64_t now_us = start_us; support_window_update(&window, now_us);
         now_us = support_tick()) {
        for (; turns < (now_us - start_us) * count / SUPPORT_POSE_INTERVAL_US; turns++) {
            Bot *bot = &bots[turns % count];
            if (count <= SMALL_SWARM_MAX ||
                (turns / count + turns % count) % TURNS_PER_LAZY_POLL == 0) {
                bytes += drain(bot) * window.is_open;
            }
            if (pose_size >= SEAL_OVERHEAD) {
                send_pose(bot, pose_size);
            }
        }
    }
    printf("{\"bots\":%d,\"seconds\":%jd,\"cpuSeconds\":%f,\"bytesPerClientPerSecond\":%f}\n",
           count, (intmax_t)seconds, window.cpu_s, (double)bytes / count / (double)seconds);
    return 0;
}
