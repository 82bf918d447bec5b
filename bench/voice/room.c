// A room of players who send no poses, so that the server's CPU time is all for voice. It does what
// bench/voice/mumble.py does: the talkers take evenly spaced turns, and everybody hears them all.
//
// Usage: voice_room HOST:PORT PLAYERS TALKERS SECONDS. It prints "measuring", and then the number
// of frames that arrived in that time.
#include "base/memory.h"
#include "base/text.h"
#include "gather/gather.h"
#include "platform/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define FRAME_US (GATHER_VOICE_FRAME_MS * US_PER_MS)
#define JOIN_TIMEOUT_US (60 * US_PER_S)

typedef struct {
    GatherClient **clients;
    size_t count;
    size_t talkers;
} Room;

static bool all_have_joined(const Room *room) {
    bool all = true;
    for (size_t i = 0; i < room->count; i++) {
        gather_poll(room->clients[i]);
        all &= gather_session(room->clients[i])->state == GATHER_STATE_SYNCED;
    }
    return all;
}

// Each player is polled once a frame. Returns how many frames they heard.
static uint64_t talk(const Room *room, uint64_t duration_us) {
    static const uint8_t OPUS[60] = {0x78}; // 24 kbit/s
    uint64_t heard = 0;
    uint64_t start_us = clock_monotonic_us();
    for (uint64_t turn = 0; turn * FRAME_US / room->talkers < duration_us; turn++) {
        uint64_t due_us = start_us + turn * FRAME_US / room->talkers;
        uint64_t now_us = clock_monotonic_us();
        usleep((useconds_t)(due_us - MIN_OF(now_us, due_us)));
        GatherClient *talker = room->clients[turn % room->talkers];
        gather_send_voice(talker, &(GatherVoiceFrame){sizeof(GatherVoiceFrame), .opus = OPUS,
                                                      .opus_size = sizeof OPUS, .level_db = -25,
                                                      .captured_us = gather_now_us(talker)});
        for (size_t i = turn % room->talkers; i < room->count; i += room->talkers) {
            gather_poll(room->clients[i]);
            heard += gather_voice_frame_count(room->clients[i]);
        }
    }
    return heard;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: voice_room HOST:PORT PLAYERS TALKERS SECONDS\n", stderr);
        return 2;
    }
    Room room = {.count = strtoul(argv[2], NULL, 10), .talkers = strtoul(argv[3], NULL, 10)};
    room.clients = memory_alloc(room.count, sizeof(GatherClient *));
    for (size_t i = 0; i < room.count; i++) {
        char name[32];
        text_format(name, sizeof name, "room%04zu", i);
        uint8_t key[GATHER_KEY_SIZE];
        GatherClientDef def = {sizeof def, argv[1], name, key, .pose_mode = GATHER_POSES_COUNT};
        memory_require(gather_make_key(key) == GATHER_OK &&
                       gather_create(&def, &room.clients[i]) == GATHER_OK &&
                       gather_listen(room.clients[i], GATHER_VOICES_MAX) == GATHER_OK);
    }
    uint64_t limit_us = clock_monotonic_us() + JOIN_TIMEOUT_US;
    while (!all_have_joined(&room) && clock_monotonic_us() < limit_us) {
        usleep(2000);
    }
    bool has_joined = all_have_joined(&room) && room.talkers > 0 && room.talkers <= room.count;
    if (has_joined) {
        talk(&room, 2 * US_PER_S);
        puts("measuring");
        fflush(stdout);
        printf("%llu\n", (unsigned long long)talk(&room, strtoul(argv[4], NULL, 10) * US_PER_S));
        fflush(stdout);
    }
    for (size_t i = 0; i < room.count; i++) {
        gather_destroy(room.clients[i]);
    }
    free(room.clients);
    return has_joined ? EXIT_SUCCESS : EXIT_FAILURE;
}
